// What build.mjs resolves.

declare module "glue:*" {
  /** Each call gives bindings for an instance of their own. */
  const create: () => typeof wasm_bindgen;
  export default create;
}

declare module "packed:*" {
  /** Gzipped, in base64. */
  const text: string;
  export default text;
}

declare module "*.css" {
  const text: string;
  export default text;
}
