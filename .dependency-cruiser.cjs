// Imports run one way. Each folder of src/ lists the folders that it may import.
const foundations = ["image", "models", "recipe", "compute", "datasets", "augment", "weights", "inference"];
const engine = [...foundations, "metrics", "uncertainty", "training", "storage"];
const below = (folder) => engine.slice(0, engine.indexOf(folder));

const mayImport = {
  image: [],
  models: [],
  recipe: ["models"],
  compute: ["models"],
  datasets: ["image", "recipe"],
  augment: ["image", "models", "recipe", "compute"],
  weights: ["models", "recipe"],
  inference: ["compute", "models", "image"],
  metrics: below("metrics"),
  uncertainty: below("uncertainty"),
  training: below("training"),
  storage: below("storage"),
  worker: engine,
  cli: engine,
};

// The page may name the engine's types, but never loads its code.
const pageMayImport = {
  state: ["recipe", "models", "image/packed"],
  ui: ["state", "recipe", "models", "image/colour-maps"],
};

const rule = ([folder, allowed], exceptions = {}) => ({
  name: `${folder}-imports`,
  severity: "error",
  from: { path: `^src/${folder}/`, pathNot: "\\.test\\.tsx?$" },
  to: { path: "^src/", pathNot: `^src/(${[folder, ...allowed].join("|")})[/.]`, ...exceptions },
});

module.exports = {
  forbidden: [
    ...Object.entries(mayImport).map((entry) => rule(entry)),
    ...Object.entries(pageMayImport).map((entry) => rule(entry, { dependencyTypesNot: ["type-only"] })),
    {
      name: "no-cycles",
      severity: "error",
      from: {},
      to: { circular: true, viaOnly: { dependencyTypesNot: ["type-only"] } },
    },
    {
      name: "node-only-in-the-cli",
      severity: "error",
      from: { path: "^src/", pathNot: "^src/(cli|testing)/|\\.test\\.tsx?$|-node\\.ts$" },
      to: { dependencyTypes: ["core"] },
    },
  ],
  options: { doNotFollow: { path: "node_modules" }, tsPreCompilationDeps: true },
};
