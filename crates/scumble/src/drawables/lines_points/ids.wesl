// The fragment stage of marks in the id pass.

import constants::{POINTS, SEGMENTS};
import pass::write_id;
import package::gpu::discarding::discard_fragment;
import package::draws::ids::{Found, KIND_LINE, KIND_POINT, KIND_SURFACE, Texel, is_faint, note_albedo};
import package::view::uniform::view;
import super::draw::{MarkVaryings, paint_mark, position_of_mark};
import super::records::load_mark;

@fragment
fn mark_id(in: MarkVaryings) -> Texel {
    let painted = paint_mark(in);
    if painted.coverage == 0u || is_faint(painted.straight.a) {
        discard_fragment();
    }
    note_albedo(painted.straight.rgb);
    let mark = load_mark(in.number);
    let position = position_of_mark(mark, in.clip.xy);
    let kind = select(select(KIND_SURFACE, KIND_POINT, POINTS), KIND_LINE, SEGMENTS);
    return write_id(in.clip.xy, Found(mark.slot, position, -view.forward, kind, mark.primitive));
}
