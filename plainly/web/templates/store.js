// The work lives in this browser, so that neither a reload nor a restart of the server loses it.
// "about" is keyed by document; "parts" by [document, "file"] and [document, number of a passage].
const database = new Promise((resolve, reject) => {
  const opening = indexedDB.open("plainly", 1);
  opening.onupgradeneeded = () => ["about", "parts"].forEach(name => opening.result.createObjectStore(name));
  opening.onsuccess = () => resolve(opening.result);
  opening.onerror = () => reject(opening.error);
});

async function transact(mode, work) {
  const transaction = (await database).transaction(["about", "parts"], mode);
  const requests = work(transaction.objectStore("about"), transaction.objectStore("parts")) ?? [];
  transaction.commit();
  return new Promise((resolve, reject) => {
    transaction.oncomplete = () => resolve(requests.map(request => request.result));
    transaction.onabort = () => reject(new Error(`This browser could not keep your work (${transaction.error?.name}). Download it before you leave.`));
  });
}

const passagesOf = id => IDBKeyRange.bound([id, 0], [id, Infinity]);

const store = {
  list: async () => (await transact("readonly", about => [about.getAll()]))[0].sort((one, other) => other.saved - one.saved),

  async load(id) {
    const [about, file, passages] = await transact("readonly", (about, parts) => [about.get(id), parts.get([id, "file"]), parts.getAll(passagesOf(id))]);
    return about && {about, file, passages};
  },

  save: (work, numbers, withFile = false) => transact("readwrite", (about, parts) => {
    about.put({...work.about, saved: Date.now()}, work.about.id);
    if (withFile) parts.put(work.file, [work.about.id, "file"]);
    for (const number of numbers) parts.put(work.passages[number], [work.about.id, number]);
  }),

  forget: id => transact("readwrite", (about, parts) => {
    about.delete(id);
    parts.delete([id, "file"]);
    parts.delete(passagesOf(id));
  }),
};
