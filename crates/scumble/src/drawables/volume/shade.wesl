// The colour of the surface at the end of a piece.

import package::shading::lighting::brightness_of;
import package::view::rays::position_at;
import super::march::Piece;

fn shade_piece(piece: Piece, pixel: vec2f) -> vec3f {
    @if(HAS_SURFACES) if any(piece.normal != vec3f(0.0)) {
        return piece.color.rgb * brightness_of(piece.normal, position_at(pixel, piece.end));
    }
    return piece.color.rgb;
}
