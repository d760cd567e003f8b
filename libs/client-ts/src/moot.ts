import { Conversation } from "./conversation.js";
import { type FollowOptions, follow, type LogEvent } from "./follow.js";
import type * as c from "./generated/contracts.js";
import { Http, type RequestOptions } from "./http.js";

export interface MootOptions {
  url?: string;
  /** Without one, the first call that needs it signs in as a new customer. */
  token?: string;
}

export interface LogOptions extends Omit<FollowOptions, "after"> {
  /** The `cursor` of the last event that the caller has, or "end". */
  after?: string;
  teams?: string[];
  types?: string[];
}

/** A gateway, as one user. */
export class Moot {
  readonly http: Http;
  #signingIn?: Promise<unknown>;

  constructor({ url = "http://127.0.0.1:8000", token }: MootOptions = {}) {
    this.http = new Http(url, token);
  }

  /** Keep it to come back as the same user. */
  get token(): string | undefined {
    return this.http.token;
  }

  /** The final text of the answer, in a new conversation. */
  async ask(content: string, team?: string): Promise<string> {
    return (await this.start(team)).ask(content);
  }

  /**
   * `metadata` reaches the team's code. The same `key` gives the same conversation.
   * `userId` makes it that user's, and is ignored unless the token is a service's or an admin's.
   */
  async start(
    team?: string,
    { metadata, userId, key }: { metadata?: Record<string, unknown>; userId?: string; key?: string } = {},
  ): Promise<Conversation> {
    // A repeat can at worst leave an empty conversation behind.
    const options = { json: { team, metadata, userId, key }, repeatable: true };
    return this.conversation(
      (await this.request<c.ConversationRef>("POST", "/v1/conversations", options)).conversationId,
    );
  }

  conversation(conversationId: string): Conversation {
    return new Conversation(this.http, conversationId);
  }

  /** One page, newest first. */
  conversations(
    query: { q?: string; userId?: string; offset?: number; limit?: number } = {},
  ): Promise<c.Conversations> {
    return this.request("GET", "/v1/conversations", { query });
  }

  /** The whole log, and then new events for as long as it is read. For an admin or an auditor. */
  async *events({ after = "", teams = [], types = [], ...options }: LogOptions = {}): AsyncGenerator<LogEvent> {
    if (after === "end") after = (await this.request<c.LogPage>("GET", "/v1/events", { query: { after } })).next;
    const filters = { team: teams.join(), type: types.join() };
    for await (const batch of follow(this.http, "/v1/events", { ...options, after, filters })) {
      yield* batch as LogEvent[];
    }
  }

  async teams(): Promise<c.TeamInfo[]> {
    return (await this.request<c.Teams>("GET", "/v1/teams")).teams;
  }

  /** What is remembered about this user. */
  async memory(): Promise<c.Fact[]> {
    return (await this.request<c.Facts>("GET", "/v1/memory")).facts;
  }

  /** Delete one remembered fact, or with no key all of them. */
  async forget(key?: string): Promise<void> {
    await this.request("DELETE", "/v1/memory", { query: { key }, repeatable: true });
  }

  /** How the firm presents the chat. It needs no token. */
  site(): Promise<c.Site> {
    return this.http.request("GET", "/v1/site");
  }

  /** Become a new customer, or renew the present one's token. */
  async signIn(): Promise<c.IssuedToken> {
    const issued = await this.http.request<c.IssuedToken>("POST", "/v1/tokens", { json: {}, repeatable: true });
    this.http.token = issued.token;
    return issued;
  }

  /** Any other route. */
  async request<T>(method: string, path: string, options?: RequestOptions): Promise<T> {
    if (!this.token) {
      // Calls that start together must end up as one user.
      this.#signingIn ??= this.signIn().finally(() => {
        this.#signingIn = undefined;
      });
      await this.#signingIn;
    }
    return this.http.request(method, path, options);
  }
}
