import { drop, expect, expectAccessible, goTo, openStudio, test } from "./studio";
import { button, pause, trainPast } from "./training";

const screens = ["Data", "Train", "Compare", "Inspect", "Upscale", "Models"];

// Like every test here, it also fails on any request to another host.
test("one click trains on the sample; the run outlasts a tour of the screens, which suit axe in the dark", async ({
  page,
}) => {
  await page.emulateMedia({ colorScheme: "dark" });
  await openStudio(page, "data");
  await button(page, "Try the sample").press("Enter");
  await trainPast(page, 0);
  await goTo(page, "Data");
  await expect(page).toHaveTitle(/^\d+%/);
  await page.goBack();
  await pause(page);

  for (const screen of screens) {
    await goTo(page, screen);
    await expect(page).toHaveTitle(`${screen} · SR Studio`);
    await expect(page.getByRole("main").getByRole("heading").first()).toBeVisible();
    await expectAccessible(page);
  }

  await goTo(page, "Data");
  await page.getByRole("button", { name: /^Delete / }).click();
  await expect(page.getByRole("dialog").getByRole("listitem")).toHaveText([/\(run\)$/]);
});

test("each kind of file finds its screen", async ({ page }) => {
  await openStudio(page, "data");
  for (const [name, screen, text = "{}"] of [
    ["net.pth", "Models"],
    ["recipe.json", "Train"],
    ["study.json", "Compare", '{ "arms": [{ "name": "A" }, { "name": "B" }] }'],
    ["photo.JPG", "Upscale"],
    ["monday.srrun", "Train"],
    ["set.zip", "Data"],
  ]) {
    await drop(page, { [name]: text });
    await expect(page.getByRole("navigation", { name: "Screens" }).locator("[aria-current]")).toHaveText(
      screen,
    );
  }
});

test("the security policy stops a script that finds its way into the page", async ({ browser }) => {
  // A page of its own, since the usual one counts a breach of the policy as a failure.
  const page = await browser.newPage();
  await openStudio(page, "data");
  const directive = await page.evaluate(
    () =>
      new Promise((resolve) => {
        addEventListener("securitypolicyviolation", (event) => resolve(event.effectiveDirective));
        document.body.append(
          Object.assign(document.createElement("script"), { text: "document.title = 'ran'" }),
        );
      }),
  );
  expect(directive).toBe("script-src-elem");
  await expect(page).not.toHaveTitle("ran");
  await page.close();
});
