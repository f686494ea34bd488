// Notes which members of a sheet a pixel of the id pass meets. The foremost that the query wants is the pixel's.

import pass::{is_wanted, notice};
import package::draws::ids::{Found, KIND_SURFACE, NO_PRIMITIVE};
import package::gpu::math::direction_or;
import package::view::uniform::view;
import super::sheet::{SHEET_SLOT, SheetSpot};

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
