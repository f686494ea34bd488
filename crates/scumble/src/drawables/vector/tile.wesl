// Patterns. A pixel is moved into the one tile that the commands paint. Where it lies across the tile's edges it is cut
// into two or four pieces, which are painted in turn and added up by their areas, so tiles meet with no seam. A pixel
// that is larger than a tile is taken to be the tile, so a distant pattern fades to its mean colour.

import constants::SOFT_EDGES;
import tables::art;

// Bit 0 of a piece's number is set if it lies beyond the tile's edge in x, and bit 1 for y.
const PIECES = 4u;

// A pixel that is being painted with a tile.
struct Tiling {
    // The tile's command, and the place in the pixel's listing after it.
    command: u32,
    restart: u32,
    // The whole pixel in the plane: its centre and its two sides.
    pixel: mat3x2f,
    // In tiles: its lowest corner, its size, and the share of that which lies before the tile's edge.
    corner: vec2f,
    size: vec2f,
    share: vec2f,
    piece: u32,
    // The colour of the pieces so far.
    sum: vec4f,
}

fn is_beyond_edge(piece: u32) -> vec2<bool> {
    return (vec2u(piece) & vec2u(1u, 2u)) != vec2u(0u);
}

fn piece_share(tiling: Tiling) -> vec2f {
    return select(tiling.share, 1.0 - tiling.share, is_beyond_edge(tiling.piece));
}

// `local` is the pixel in tiles.
fn begin_tiling(command: u32, restart: u32, pixel: mat3x2f, local: mat3x2f) -> Tiling {
    var tiling = Tiling(command, restart, pixel, fract(local[0]), vec2f(0.0), vec2f(1.0), 0u, vec4f(0.0));
    if SOFT_EDGES {
        tiling.size = clamp(sqrt(local[1] * local[1] + local[2] * local[2]), vec2f(1e-18), vec2f(1.0));
        tiling.corner = select(fract(local[0] - 0.5 * tiling.size), vec2f(0.0), tiling.size == vec2f(1.0));
        // A sliver would be lost in rounding, and is not worth painting.
        let share = saturate((1.0 - tiling.corner) / tiling.size);
        tiling.share = select(share, round(share), abs(share - 0.5) > vec2f(0.498));
        tiling.piece = u32(tiling.share.x == 0.0) + 2u * u32(tiling.share.y == 0.0);
    }
    return tiling;
}

// The current piece, in the plane.
fn piece_pixel(tiling: Tiling) -> mat3x2f {
    let matrix = bitcast<vec4f>(art(tiling.command + 4u));
    let size = tiling.size * piece_share(tiling);
    let start = select(min(tiling.corner, 1.0 - size), vec2f(0.0), is_beyond_edge(tiling.piece));
    let center = bitcast<vec2f>(art(tiling.command + 2u).xy) + mat2x2f(matrix.xy, matrix.zw) * (start + 0.5 * size);
    if SOFT_EDGES {
        return mat3x2f(center, matrix.xy * size.x, matrix.zw * size.y);
    }
    return mat3x2f(center, tiling.pixel[1], tiling.pixel[2]);
}

// Adds the colour of the current piece, and goes on to the next that has an area, or to `PIECES`.
fn after_piece(given: Tiling, color: vec4f) -> Tiling {
    var tiling = given;
    let share = piece_share(tiling);
    tiling.sum += share.x * share.y * color;
    tiling.piece++;
    while tiling.piece < PIECES && any(piece_share(tiling) == vec2f(0.0)) {
        tiling.piece++;
    }
    return tiling;
}
