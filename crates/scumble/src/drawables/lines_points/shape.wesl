// What the shapes of marks have in common. The module that is linked as `shape` declares `Mark`, a mark as it
// lies on the screen, with:
//
//   pack_mark, unpack_mark   to and from a record
//   corner_of_mark           a corner of the quad around it, in pixels, with its depth
//   swath_of                 the pixels that it may touch
//   covers                   whether a point of the screen is inside it
//   depth_at, distance_at    its depth there, and its true distance along the view axis
//   core_at                  the point of the screen that stands for it there: on a line's axis, or at a point's centre
//   straight_color           its colour there

// A record uses the first `RECORD_ROWS`.
alias Record = array<vec4u, 8>;

// The flags of a style. `style.rs` writes them.
const SHAPE = 3u;
const SHAPE_SQUARE = 1u;
const SHAPE_SOFT = 2u;
const SHAPE_SPHERE = 3u;
const CAP = 3u << 2u;
const CAP_ROUND = 1u << 2u;
const CAP_SQUARE = 2u << 2u;
const JOIN = 3u << 4u;
const JOIN_ROUND = 1u << 4u;
const JOIN_BEVEL = 2u << 4u;
const DASHES_IN_PIXELS = 1u << 6u;
const CLOSED = 1u << 7u;
const MAPPED = 1u << 11u;

// A quad exceeds its mark by this many pixels, as the hardware snaps its corners.
const MARGIN = 0.125;
// No radius is larger, so that its square is finite and its quad can be rasterised.
const LARGEST_RADIUS = 1e6;

// A band of pixels along x, or along y if `steep`. Column `i` has `rows` of them, from `offset + i * slope` on.
struct Swath {
    steep: bool,
    first_column: i32,
    columns: u32,
    rows: u32,
    offset: f32,
    slope: f32,
}

fn box_swath(least: vec2f, most: vec2f, region: vec4f) -> Swath {
    let start = clamp(floor(least), region.xy, region.zw);
    let size = vec2u(clamp(floor(most) + 1.0, start, region.zw) - start);
    return Swath(false, i32(start.x), size.x, size.y, start.y, 0.0);
}
