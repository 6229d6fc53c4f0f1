// Keeps the player's token, which until they sign in is their whole account.

/** `localStorage` is one. */
export interface TokenStorage {
  getItem(key: string): string | null;
  setItem(key: string, value: string): void;
  removeItem(key: string): void;
}

/** @internal */
export class TokenStore {
  private readonly key: string;
  private inMemory?: string;

  constructor(
    baseUrl: string,
    private readonly storage?: TokenStorage,
  ) {
    // A link may be able to choose `baseUrl`. A token must go only to the address that gave it.
    this.key = `token ${baseUrl}`;
  }

  // Read each time, so that a tab never acts on, or writes back, a token that another has replaced.
  get() {
    return this.storage?.getItem(this.key) ?? this.inMemory;
  }

  set(token: string | undefined) {
    token = token?.trim();
    // No header could carry it.
    if (/[^ -~]/.test(token ?? "")) throw new TypeError("A token has only plain ASCII characters.");
    if (!this.storage) this.inMemory = token;
    else if (token) this.storage.setItem(this.key, token);
    else this.storage.removeItem(this.key);
  }
}
