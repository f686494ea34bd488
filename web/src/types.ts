export type Vector = readonly [x: number, y: number, z: number];

/** A URL, some files, a drop, or contents by their paths. Of several files, those that refer to the others are opened. */
export type Source = string | URL | File | Iterable<File> | DataTransfer | Contents;
export type Contents = Readonly<Record<string, Blob | BufferSource>>;

export interface LoadOptions {
  /** The path of the file to open, among several. */
  main?: string;
  /** Leaves the camera where it was for the model before. */
  keepCamera?: boolean;
}

/** A node of the model. There is one object for each, which throws once another model has been loaded. */
export interface SceneNode {
  /** Its place among all nodes, depth first. */
  readonly index: number;
  readonly name: string | null;
  /** What it holds, such as "mesh" or "points". */
  readonly kind: string;
  readonly parent: SceneNode | null;
  readonly children: readonly SceneNode[];
  readonly metadata: Readonly<Record<string, unknown>>;
  /** A node shows only if all above it are visible too. */
  visible: boolean;
  /** Multiplies its colour and opacity. It is sRGB hex, such as "#f808". */
  tint: string;
  /** Its transform within its parent: 16 numbers, column by column. */
  matrix: readonly number[];
}

/** A surface under a pixel. */
export interface Hit {
  node: SceneNode;
  /** Which of the node's instances. */
  instance: number | null;
  /** Its number among all that can be picked. */
  id: number;
  instanceLabel: number;
  classLabel: number;
  /** In the world, in double precision. */
  position: Vector;
  normal: Vector;
  /** The distance along the camera's axis. */
  depth: number;
  /** In the screen's pixels, from the element's top left corner. */
  pixel: readonly [x: number, y: number];
  triangle: number | null;
  /** The weights of the triangle's corners. */
  barycentrics: Vector | null;
  /** The mesh's texture coordinates there. */
  uv: readonly [u: number, v: number] | null;
  /** The number of a point, a line's segment, a splat or a voxel. */
  primitive: number | null;
  /** That of the volume there, or of the node's scalars. */
  value: number | null;
}

export interface Camera {
  eye: Vector;
  target: Vector;
  /** The default is the scene's up axis. */
  up?: Vector;
  /** The vertical field of view in degrees. With neither this nor `height`, the lens stays. */
  fov?: number;
  /** Makes it orthographic, and this high in the scene's units. */
  height?: number;
}

/** A plane that cuts away what lies on the side that its normal points to. */
export interface Section {
  normal: Vector;
  point?: Vector;
  /** Whether solids are closed where they are cut. */
  capped?: boolean;
  /** Those that have this cut away only what all of them would. */
  corner?: boolean;
}

export type Side = "front" | "back" | "left" | "right" | "top" | "bottom" | "isometric";
export type Measure = "distance" | "angle" | "diameter";

/** A measurement that is drawn over the model. */
export interface Dimension {
  /** In the scene's units, or in degrees. */
  value: number;
  text: string;
}

export interface ViewerEventMap extends HTMLElementEventMap {
  /** A click or a tap, with what it met. */
  pick: CustomEvent<Hit | null>;
  measure: CustomEvent<Dimension>;
  /** The user has moved the camera. */
  navigate: Event;
}
