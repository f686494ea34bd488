// Empties the id pass's planes within the scissor.

import package::draws::ids::Texel;

@fragment
fn clear_ids() -> Texel {
    return Texel();
}
