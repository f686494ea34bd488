// The `follower` of the walk along a ray. Where volumes overlap, their densities add.

import constants::VOLUMES;
import package::view::rays::{FARTHEST, depth_at_distance, distance_at_depth};
import super::march::{Cursor, Piece, color_of_length, end_maximum_at, next_piece, no_piece, open_cursor};
import super::records::volumes;
import super::shade::shade_piece;

const OPAQUE = 0.999;

var<private> cursors: array<Cursor, VOLUMES>;
var<private> pieces: array<Piece, VOLUMES>;
// How far the ray has come, and the distance before which it shows nothing.
var<private> here: f32;
var<private> first_shown: f32;

// What lies ahead of it: the sum of the densities, up to the nearest end of any piece, and whose that is.
struct Ahead {
    density: vec4f,
    end: f32,
    number: u32,
}

fn look_ahead() -> Ahead {
    var ahead = Ahead(vec4f(0.0), FARTHEST, 0u);
    for (var number = 0u; number < VOLUMES; number++) {
        ahead.density += pieces[number].density;
        // Of surfaces at one depth, the later is in front.
        if pieces[number].end <= ahead.end {
            ahead.end = pieces[number].end;
            ahead.number = number;
        }
    }
    return ahead;
}

fn open_medium(centre: vec2f, depths: vec2f) {
    here = -FARTHEST;
    first_shown = distance_at_depth(depths.x);
    for (var number = 0u; number < VOLUMES; number++) {
        pieces[number] = no_piece();
        if number < volumes.count {
            var cursor = open_cursor(volumes.all[number], centre);
            end_maximum_at(volumes.all[number], &cursor, depths.y);
            cursors[number] = cursor;
            pieces[number].end = select(FARTHEST, cursor.start, cursor.start < cursor.end);
        }
    }
}

fn medium_depth() -> f32 {
    let ahead = look_ahead();
    return select(depth_at_distance(select(ahead.end, here, ahead.density.a > 0.0)), -1.0, ahead.end >= FARTHEST);
}

fn follow(depth: f32) -> vec4f {
    let until = distance_at_depth(max(depth, 0.0));
    var sum = vec4f(0.0);
    while sum.a < OPAQUE {
        let ahead = look_ahead();
        let to = max(min(ahead.end, until), here);
        if ahead.density.a > 0.0 {
            sum += color_of_length(ahead.density, max(to - max(here, first_shown), 0.0)) * (1.0 - sum.a);
        }
        here = to;
        if ahead.end > until || ahead.end >= FARTHEST {
            return sum;
        }

        let number = select(ahead.number, 0u, VOLUMES == 1u);
        let piece = pieces[number];
        var cursor = cursors[number];
        if piece.color.a > 0.0 && piece.end >= first_shown {
            sum += vec4f(shade_piece(piece, cursor.pixel), 1.0) * (saturate(piece.color.a) * (1.0 - sum.a));
        }
        pieces[number] = next_piece(volumes.all[number], &cursor, piece.end);
        cursors[number] = cursor;
    }
    return sum / sum.a;
}
