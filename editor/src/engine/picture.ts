// What there is to draw. These mirror include/hooke/picture.hpp.

/** A point that moves with a node. Node -1 is the world, and `at` is then a position. */
export interface Attachment {
  node: number;
  /** In the node's frame, which turns with it; absent at its centre. */
  at?: number[];
  /** In `via`: the radius of a wheel that is wrapped, which is negative if that is clockwise. */
  rim?: number;
}

/** One of an axis with its angle, a quaternion, and roll, pitch and yaw. */
export interface Orientation {
  axis?: number[];
  angle?: number;
  quaternion?: number[];
  rpy?: number[];
}

/** A shape in space, in its node's own axes; a ground's is in the world's. */
export interface Surface {
  /** x, y and z of each. */
  vertices: number[];
  /** Numbers of vertices, counter-clockwise from outside. */
  faces: number[][];
  spheres: [x: number, y: number, z: number, radius: number][];
}

/**
 * A part's fields in SI, with defaults filled in. A field is missing if it is faulty, has no value as its default, is
 * infinite, or is a signal that varies.
 */
export interface Fields {
  /** A coupling's `a` and `b` are instead the ids of joints. */
  a?: Attachment;
  b?: Attachment;
  /** A bend's knee, or the point of the world at which a joint was drawn. */
  at?: Attachment | number[];
  on?: Attachment;
  toward?: Attachment;
  against?: Attachment;
  via?: Attachment[];
  loop?: Attachment[];
  /** A generator's link. */
  link?: Fields & { type: string };
  /** A polygon is about the body's position. A part with `surface` or `pieces` is drawn from those instead. */
  shape?: { circle?: number; box?: [number, number]; polygon?: [number, number][] };
  /** A flat ground has `point` and a unit `normal`; terrain has `points`. */
  point?: number[];
  normal?: number[];
  points?: [number, number][];
  orientation?: Orientation;
  axis?: number[];
  axis_a?: number[];
  axis_b?: number[];
  direction?: number[];
  counts?: number[];
  lock?: string[];
  mass?: number;
  radius?: number;
  area?: number;
  volume?: number;
  level?: number;
  ratio?: number;
  internal?: boolean;
  stiffness?: number;
  length?: number;
  solid?: boolean;
  acts?: string;
  render?: boolean;
  color?: string | number[];
  z_position?: number;
  specular_coefficient?: number;
  num_windings?: number;
  N?: number;
  end_ratio?: number;
  [name: string]: unknown;
}

export interface PartLayout {
  /** Empty for an entry of `parts` that is no known type. */
  type: string;
  /** Its id; its type if it has none. */
  name: string;
  fields: Fields;
  firstNode: number;
  nodeCount: number;
  /** A generator's nodes that are anchors, as indices of the whole scene's nodes. */
  anchors?: number[];
  firstLink: number;
  linkCount: number;
  /**
   * Indices in `Frame.channels`: every output of a part that is not a node ("extension", "thrust", "fuel"), and every
   * signal under "signal." and its field's name ("signal.open"; a vector, "signal.force", takes one per dimension).
   * A device also has the "wind". None for a generator, or in a scene with problems.
   */
  channels: Record<string, number>;
  /** Of a body, a wheel or an uneven ground in space. */
  surface?: Surface;
  /** Of a planar body of several shapes, in its own frame. With a radius, a piece is a circle about its one point. */
  pieces?: { outline: [number, number][]; radius: number }[];
}

export interface Layout {
  dimensions: number;
  /** The diagonal of the box round the scene as drawn. */
  size: number;
  /** At the start. */
  gravity: number[];
  /** The parts' nodes in the scene's order, then the fixed points that attachments name. */
  nodes: number;
  /** One for each entry of the scene's `parts`. */
  parts: PartLayout[];
  /** Two nodes for each part that has two ends, and for each link of a generator. */
  linkEnds: Int32Array;
}

type Numbers = Float64Array | Float32Array;

export interface Frame {
  time: number;
  /** Per node and axis. The force is the net one. */
  positions: Numbers;
  velocities: Numbers;
  forces: Numbers;
  /** Per node, in the plane. */
  angles: Numbers;
  /** Three per node: the rotation vector from the world's axes to its own. Empty unless some node turns in space. */
  rotations: Numbers;
  /** Per link: its `force`, or else `torque`. */
  loads: Numbers;
  /** Per link: `attached`, and 0 once it has broken. */
  shares: Numbers;
  channels: Numbers;
}

export interface Picture {
  layout: Layout;
  frame: Frame;
}
