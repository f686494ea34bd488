// Some Metal devices go on storing after a `discard`. So a fragment stage calls this in its place, and whatever stores asks first.

var<private> is_discarded: bool;

fn discard_fragment() {
    is_discarded = true;
    discard;
}
