// Numbers the workgroups of a long dispatch.

// A dimension of a dispatch holds only 65,535 workgroups, so long dispatches are made in rows of this many.
const DISPATCH_ROW = 1024u;

fn workgroup_number(id: vec3u) -> u32 {
    return id.y * DISPATCH_ROW + id.x;
}

// The arguments of an indirect dispatch.
struct Workgroups {
    x: u32,
    y: u32,
    z: u32,
}

fn workgroups_in_rows(count: u32) -> Workgroups {
    return Workgroups(min(count, DISPATCH_ROW), (count + DISPATCH_ROW - 1u) / DISPATCH_ROW, 1u);
}
