// The fragment stage of marks in the id pass.

import constants::{POINTS, SEGMENTS};
import pass::write_id;
import package::draws::ids::{Found, KIND_LINE, KIND_POINT, KIND_SURFACE, Texel};
import package::view::uniform::view;
import super::draw::{MarkVaryings, paint_mark, position_of_mark};
import super::records::load_mark;

@fragment
fn mark_id(in: MarkVaryings) -> Texel {
    if paint_mark(in).coverage == 0u {
        discard;
    }
    let mark = load_mark(in.number);
    let position = position_of_mark(mark, in.clip.xy);
    let kind = select(select(KIND_SURFACE, KIND_POINT, POINTS), KIND_LINE, SEGMENTS);
    return write_id(in.clip.xy, Found(mark.slot, position, -view.forward, kind, mark.primitive));
}
