// The fragment stage of the id pass. The foremost member that the query wants is the pixel's.

var<private> queried_pixel: vec2f;
var<private> foremost: u32 = SHEET_SLOT;

fn member_found(slot: u32, spot: SheetSpot) -> Found {
    let across = direction_or(spot.position[1], vec3f(0.0));
    let normal = direction_or(cross(direction_or(spot.position[2], vec3f(0.0)), across), -view.forward);
    return Found(slot, spot.position[0], normal, KIND_SURFACE, NO_PRIMITIVE);
}

fn meet(slot: u32, spot: SheetSpot) -> bool {
    if foremost == SHEET_SLOT && is_wanted(slot) {
        foremost = slot;
    }
    return notice(queried_pixel, member_found(slot, spot)) || foremost == SHEET_SLOT;
}

@fragment
fn identify_sheet(in: SheetVaryings) -> Texel {
    queried_pixel = in.clip.xy;
    let pixel = vec2u(in.clip.xy) - in.frame.xy;
    if is_sheet_cut(in.sheet.x, pixel) {
        discard;
    }
    let spot = spot_of(in.sheet.x, pixel);
    let alpha = paint(in.sheet.x, spot).a;
    if foremost == SHEET_SLOT || !is_in_phase(alpha) {
        discard;
    }
    return identify(in.clip.xy, member_found(foremost, spot));
}
