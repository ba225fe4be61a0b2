// What a reload must not lose. It lasts as long as the tab, and a frame without storage does without it.

class Saved {
  /** @param {string} owner All that the saved thing depends on, so that another puzzle cannot get it. */
  constructor(owner) {
    let hash = 0;
    for (let i = 0; i < owner.length; i++) hash = Math.imul(hash ^ owner.charCodeAt(i), 16777619);
    this.key = `ormsc 1 ${owner.length} ${hash}`; // 1 is the version of what is kept
  }

  /** @returns {any} */
  read() {
    try {
      return JSON.parse(sessionStorage.getItem(this.key) ?? "null");
    } catch {
      return null;
    }
  }

  /** @param {object} thing */
  write(thing) {
    try {
      sessionStorage.setItem(this.key, JSON.stringify(thing));
    } catch {
      // Play goes on.
    }
  }
}
