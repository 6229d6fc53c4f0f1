// These are the types of each route's request and reply. They derive from the generated `paths`.

import type { paths } from "./schema.js";
import type { WaitOptions } from "./signals.js";

type ByRoute<Method extends "get" | "post" | "patch" | "delete"> = {
  [Path in keyof paths as paths[Path][Method] extends { responses: object }
    ? `${Uppercase<Method>} ${Path}`
    : never]: paths[Path][Method];
};
type Operations = ByRoute<"get"> & ByRoute<"post"> & ByRoute<"patch"> & ByRoute<"delete">;

/**
 * A method and a path, such as `GET /v1/games/{id}`. The event streams are left out, because you
 * read them through `Connection.follow`.
 */
export type Route = Exclude<keyof Operations, `${string}/events`>;
export type PagedRoute = { [R in Route]: "next_cursor" extends keyof Reply<R> ? R : never }[Route];

export type CallOptions<R extends Route> = Pick<Operations[R]["parameters"], "path" | "query"> &
  Body<Operations[R]> &
  WaitOptions;
/** The arguments after the route. You may omit the options if none of them is required. */
export type CallArguments<R extends Route> = {} extends CallOptions<R>
  ? [options?: CallOptions<R>]
  : [options: CallOptions<R>];

type Json<T> = { content: { "application/json": T } };
type Body<Operation> = Operation extends { requestBody?: never }
  ? { body?: never }
  : Operation extends { requestBody: Json<infer T> }
    ? { body: T }
    : Operation extends { requestBody?: Json<infer T> }
      ? { body?: T }
      : { body: FileBody };
/** The body of a route that takes a file. A `File` from a file input is a `Blob` too. */
type FileBody = Blob | ArrayBuffer | Uint8Array;

/**
 * A route's reply: parsed JSON, a string for plain text, a `Blob` for a file, or undefined for a
 * 204.
 */
export type Reply<R extends Route> = Content<Success<Operations[R]["responses"]>>;

type Success<Responses> = Responses[keyof Responses & (200 | 201 | 204)];
type Content<Response> =
  Response extends Json<infer T>
    ? T
    : Response extends { content: { "text/plain": string } }
      ? string
      : Response extends { content: object }
        ? Blob
        : undefined;
