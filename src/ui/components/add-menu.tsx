import "./add-menu.css";
import { Header, Menu, MenuItem, MenuSection, MenuTrigger, Popover } from "react-aria-components";
import { Button } from "./button";
import type { Option } from "./fields";

interface Props {
  label: string;
  options: readonly Required<Option<string>>[];
  onAdd(value: string): void;
}

/** Adds one of `options` to a list. A closed `<select>` would add one for each press of an arrow key. */
export function AddMenu({ label, options, onAdd }: Props) {
  const groups = [...new Set(options.map(({ group }) => group))];
  return (
    <MenuTrigger>
      <Button isDisabled={options.length === 0}>{label}…</Button>
      <Popover className="add-menu" placement="bottom start">
        <Menu onAction={(value) => onAdd(String(value))}>
          {groups.map((group) => (
            <MenuSection key={group}>
              <Header className="hint">{group}</Header>
              {options
                .filter((option) => option.group === group)
                .map((option) => (
                  <MenuItem key={option.value} id={option.value}>
                    {option.label}
                  </MenuItem>
                ))}
            </MenuSection>
          ))}
        </Menu>
      </Popover>
    </MenuTrigger>
  );
}
