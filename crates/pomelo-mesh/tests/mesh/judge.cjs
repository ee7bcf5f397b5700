// Usage: node judge.cjs FILE...
// Hands each .3mf to lib3mf in strict mode and each .glb to glTF-Validator, and prints a line of JSON for each.

const fs = require("node:fs");

/** @typedef {{triangles: number, complaints: string[]}} Verdict */

/** @type {(bytes: Buffer) => Promise<Verdict>} */
async function judgeGlb(bytes) {
  const report = await require("gltf-validator").validateBytes(new Uint8Array(bytes));
  return { triangles: report.info?.totalTriangleCount ?? 0, complaints: report.issues.messages.map((it) => it.message) };
}

/** @type {(bytes: Buffer) => Promise<Verdict>} */
async function judge3mf(bytes) {
  const lib3mf = await require("@3mfconsortium/lib3mf")();
  lib3mf.FS.writeFile("/mesh.3mf", bytes);
  const model = new lib3mf.CWrapper().CreateModel();
  const reader = model.QueryReader("3mf");
  reader.SetStrictModeActive(true);
  reader.ReadFromFile("/mesh.3mf");
  const objects = model.GetMeshObjects();
  objects.MoveNext();
  const mesh = objects.GetCurrentMeshObject();
  const complaints = Array.from({ length: reader.GetWarningCount() }, (_, index) => JSON.stringify(reader.GetWarning(index)));
  if (!mesh.IsManifoldAndOriented()) complaints.push("it is not manifold and oriented");
  return { triangles: mesh.GetTriangleCount(), complaints };
}

(async () => {
  for (const file of process.argv.slice(2)) {
    const judge = file.endsWith(".glb") ? judgeGlb : judge3mf;
    console.log(JSON.stringify(await judge(fs.readFileSync(file))));
  }
})();
