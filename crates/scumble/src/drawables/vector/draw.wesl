// The vertex stage of every pass over sheets: the rectangle of a sheet's frame, at the depth of its plane.

import constants::{ON_TOP, OPAQUE_PHASE, SECTIONED};
import package::draws::entry::unpack_entry;
import package::draws::owners::is_outranked;
import package::view::sections::is_cut;
import package::view::uniform::view;
import super::sheet::{sheet_frame, sheets, spot_of};

struct SheetVaryings {
    @builtin(position) @invariant clip: vec4f,
    @location(0) @interpolate(flat) sheet: u32,
    @location(1) @interpolate(flat) slot: u32,
    // Of its frame.
    @location(2) @interpolate(flat) block: u32,
    @location(3) @interpolate(flat) corner: vec2u,
    @location(4) @interpolate(flat) width: u32,
    // The change in depth over one pixel.
    @location(5) @interpolate(flat) depth_slope: vec2f,
}

@vertex
fn place_sheet(@location(0) packed: vec4u, @builtin(vertex_index) corner: u32) -> SheetVaryings {
    let sheet = unpack_entry(packed).mesh;
    let frame = sheet_frame(sheet);
    let offset = frame.size * vec2u(corner & 1u, corner >> 1u);
    let position = vec2f(frame.corner + offset) / view.size * vec2f(2.0, -2.0) + vec2f(-1.0, 1.0);
    // Depth is affine on the screen. Clipping takes away what lies before the near plane or beyond the horizon.
    let depth = sheets.all[sheet].depth;
    let clip = vec4f(position, dot(depth, vec3f(vec2f(offset), 1.0)), 1.0);
    return SheetVaryings(clip, sheet, unpack_entry(packed).slot, frame.block, frame.corner, frame.size.x, depth.xy);
}

// Whether a pixel of this alpha belongs to the phase that is being drawn.
fn is_in_phase(alpha: f32) -> bool {
    return ON_TOP || (alpha >= 1.0) == OPAQUE_PHASE;
}

// Whether a section removes a pixel of a sheet. A label is never sliced: one that is in the view at all is whole.
fn is_sheet_cut(sheet: u32, pixel: vec2u) -> bool {
    return SECTIONED && sheets.all[sheet].is_label == 0u && is_cut(sheets.all[sheet].slot, spot_of(sheet, pixel).position[0]);
}

// Whether a section removes a fragment, or a later mesh in its plane covers it.
fn is_sheet_gone(in: SheetVaryings) -> bool {
    return is_sheet_cut(in.sheet, vec2u(in.clip.xy) - in.corner) || is_outranked(in.clip.xy, in.clip.z, in.depth_slope, in.slot);
}
