// Puts the compute marcher's shapes into the id pass's planes, through the usual depth test.

import package::gpu::discarding::discard_fragment;
import package::draws::ids::TexelAtDepth;
import package::draws::visibility::visibility;
import package::view::samples::sample_number;
import super::ids::identified;
import super::marched::marched_fragment;

@fragment
fn marched_shape_id(@builtin(position) position: vec4f) -> TexelAtDepth {
    let visible = visibility[sample_number(vec2u(position.xy), 0u)];
    if visible.rank == 0u {
        discard_fragment();
    }
    return identified(position.xy, marched_fragment(visible, vec2u(position.xy), 0u), visible.depth);
}
