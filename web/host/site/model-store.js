// The pieces of the model that this browser keeps, by address. IndexedDB, unlike the cache of a
// service worker, also works over plain http in a classroom.

// Resolves to the result of `ask`'s request, or to null if storage is blocked or full.
function transact(root, mode, ask) {
  return new Promise((resolve, reject) => {
    const opening = indexedDB.open(`draftlab.model ${root}`, 1);
    opening.onupgradeneeded = () => opening.result.createObjectStore("pieces");
    opening.onerror = reject;
    opening.onsuccess = () => resolve(opening.result);
  })
    .then(
      (database) =>
        new Promise((resolve, reject) => {
          const transaction = database.transaction("pieces", mode);
          const request = ask(transaction.objectStore("pieces"));
          transaction.oncomplete = () => resolve(request.result);
          transaction.onabort = reject;
          database.close(); // once the transaction is over
        }),
    )
    .catch(() => null);
}

export const keptPiece = (root, address) => transact(root, "readonly", (all) => all.get(address));
export const keepPiece = async (root, address, content) =>
  (await transact(root, "readwrite", (all) => all.put(content, address))) !== null;
export const removeModel = (root) => transact(root, "readwrite", (all) => all.clear());

const addresses = async (root) =>
  (await transact(root, "readonly", (all) => all.getAllKeys())) ?? [];

export async function removeOtherModels({ root, model }) {
  for (const address of await addresses(root)) {
    if (address.startsWith(root + model.folder)) continue;
    await transact(root, "readwrite", (all) => all.delete(address));
  }
}

// That are still to be downloaded.
export async function missingBytes({ root, model }) {
  const kept = await addresses(root);
  const isMissing = (_, number) => !kept.includes(`${root}${model.folder}${number}.bin`);
  return model.pieces.filter(isMissing).reduce((sum, size) => sum + size, 0);
}
