// What clips and sections cut away. Positions are relative to the eye.

import constants::SECTIONED;
import tables::art;
import package::gpu_scene::art::heap::art_word;
import package::view::clips::clip_coverage;
import package::view::sections::is_cut;

// Whether the clips above a slot cut away a point of it.
fn is_clipped(slot: u32, position: vec3f) -> bool {
    @if(CLIPPED) return clip_coverage(art_word(4u * art(0u).x + slot), position, vec3f(0.0), vec3f(0.0)) == 0.0;
    @else return false;
}

// Whether a clip or a section does.
fn is_removed(slot: u32, position: vec3f) -> bool {
    return is_clipped(slot, position) || (SECTIONED && is_cut(slot, position));
}
