/** A database in IndexedDB that holds one kind of record, by its `id`. */

export class Store {
  /** @type {Promise<IDBDatabase> | undefined} */
  #database;
  #databaseName;
  #name;

  /**
   * @param {string} databaseName
   * @param {string} name
   */
  constructor(databaseName, name) {
    this.#databaseName = databaseName;
    this.#name = name;
  }

  /**
   * Reads a record and acts on it in one transaction, which no other tab can come between.
   * @param {string} id
   * @param {(stored: any, store: IDBObjectStore) => unknown} act
   */
  withStored(id, act) {
    return this.transact("readwrite", (store) => {
      const request = store.get(id);
      request.onsuccess = () => act(request.result, store);
      return request;
    });
  }

  /**
   * Resolves to the request's result once the transaction has been committed.
   * @param {IDBTransactionMode} mode
   * @param {(store: IDBObjectStore) => IDBRequest} begin
   * @returns {Promise<any>}
   */
  async transact(mode, begin) {
    try {
      const transaction = (await (this.#database ??= this.#open())).transaction(this.#name, mode);
      const request = begin(transaction.objectStore(this.#name));
      return await new Promise((resolve, reject) => {
        transaction.oncomplete = () => resolve(request.result);
        transaction.onabort = () => reject(transaction.error);
      });
    } catch (error) {
      // The browser may have closed the connection, and a new one may work.
      this.#database?.then((database) => database.close(), () => {});
      this.#database = undefined;
      throw error;
    }
  }

  /** @returns {Promise<IDBDatabase>} */
  #open() {
    return new Promise((resolve, reject) => {
      const request = indexedDB.open(this.#databaseName, 1);
      request.onupgradeneeded = () => request.result.createObjectStore(this.#name, { keyPath: "id" });
      request.onerror = () => reject(request.error);
      request.onsuccess = () => {
        // A later release that changes the database must not wait for this tab.
        request.result.onversionchange = () => request.result.close();
        resolve(request.result);
      };
    });
  }
}
