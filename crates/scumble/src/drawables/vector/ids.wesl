// The fragment stage of the id pass.

import pass::write_id;
import package::gpu::discarding::discard_fragment;
import package::draws::ids::{Texel, note_albedo};
import super::draw::{SheetVaryings, is_in_phase, is_sheet_gone};
import super::members::{foremost, member_found, queried_pixel};
import super::paint::paint;
import super::sheet::{SHEET_SLOT, spot_of};

@fragment
fn sheet_id(in: SheetVaryings) -> Texel {
    queried_pixel = in.clip.xy;
    let pixel = vec2u(in.clip.xy) - in.corner;
    if is_sheet_gone(in) {
        discard_fragment();
    }
    let spot = spot_of(in.sheet, pixel);
    let color = paint(in.sheet, spot);
    if foremost == SHEET_SLOT || !is_in_phase(color.a) {
        discard_fragment();
    }
    note_albedo(color.rgb / max(color.a, 1e-6));
    return write_id(in.clip.xy, member_found(foremost, spot));
}
