// Resolves to [path, file] for all that was dropped. Safari unpacks a download into a folder, and
// Moodle has the students' ids in the names of the folders inside it.
export async function droppedFiles({ items }) {
  const entries = [...items].map((item) => item.webkitGetAsEntry()).filter(Boolean);
  return (await Promise.all(entries.map(filesIn))).flat();
}

async function filesIn(entry) {
  if (entry.isFile) return [[entry.fullPath.slice(1), await new Promise(entry.file.bind(entry))]];
  const [reader, inside] = [entry.createReader(), []];
  for (let some; (some = await new Promise(reader.readEntries.bind(reader))).length;) {
    inside.push(...some);
  }
  return (await Promise.all(inside.map(filesIn))).flat();
}
