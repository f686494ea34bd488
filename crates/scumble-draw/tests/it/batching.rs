//! Which neighbours share a command, and what else a list reports.

use scumble_draw::{Assembler, DrawList, Flags, Pass, SortMode};

use crate::support::{assemble, at_depth, instance_counts, view};

// case: wide-ids
#[test]
fn materials_that_agree_in_their_low_bits_never_merge() {
    let materials = [1, 16_385, 65_537, 1 << 31 | 1, u32::MAX];
    let instances: Vec<_> = materials.repeat(2).into_iter().map(|id| at_depth(5.0).material(id)).collect();
    let list = assemble(view(), &instances);
    assert_eq!(list.commands().iter().map(|command| command.material).collect::<Vec<_>>(), materials);
    assert_eq!(list.indices(), [0, 5, 1, 6, 2, 7, 3, 8, 4, 9]);
}

// case: wide-ids
#[test]
fn a_hundred_thousand_meshes_get_a_draw_each() {
    const MESHES: u32 = 100_000;
    let id = |i: u32| u32::MAX - i % MESHES * 40_000;
    let instances: Vec<_> = (0..2 * MESHES).map(|i| at_depth(5.0).mesh(id(i))).collect();
    let list = assemble(view(), &instances);
    assert_eq!(list.stats().draws, MESHES);
    for ((i, command), indices) in (0..).zip(list.commands()).zip(list.indices().chunks(2)) {
        assert_eq!((command.mesh, command.instances(), indices), (id(i), 2 * i..2 * i + 2, &[i, i + MESHES][..]));
    }
}

// case: alternating-flag
#[test]
fn exemption_from_culling_never_breaks_a_batch() {
    let instances: Vec<_> =
        (0..1000).map(|i| at_depth(5.0).flags([Flags::empty(), Flags::NO_CULLING][i % 2])).collect();
    assert_eq!(instance_counts(&assemble(view(), &instances)), [1000]);
}

#[test]
fn an_unbatched_instance_draws_alone_and_keeps_its_place() {
    let mut instances = [at_depth(5.0); 5];
    instances[2].flags = Flags::NO_BATCHING;
    let list = assemble(view(), &instances);
    assert_eq!(list.indices(), [0, 1, 2, 3, 4]);
    assert_eq!(instance_counts(&list), [2, 1, 2]);
}

#[test]
fn batching_off_changes_the_commands_but_not_the_order() {
    let list = assemble(view().batching(false), &[7, 3, 7, 3].map(|id| at_depth(5.0).material(id)));
    assert_eq!(list.indices(), [0, 2, 1, 3]);
    assert_eq!(instance_counts(&list), [1; 4]);
}

#[test]
fn neighbours_merge_across_orders_but_not_across_passes_or_layers() {
    let base = at_depth(5.0);
    let instances = [base, base.order(1), base.pass(Pass::User), base.pass(Pass::User).render_layer(1)];
    assert_eq!(instance_counts(&assemble(view(), &instances)), [2, 1, 1]);
}

#[test]
fn blended_instances_merge_only_with_their_neighbours() {
    let instances = [(0, 2.0), (1, 3.0), (0, 4.0), (0, 5.0)].map(|(id, depth)| at_depth(depth).material(id));
    let list = assemble(view().sort(Pass::Opaque, SortMode::Depth), &instances);
    assert_eq!(instance_counts(&list), [2, 1, 1]);
}

#[test]
fn stats_count_instances_draws_and_rebinds() {
    let base = at_depth(5.0);
    let instances = [base, base, base.mesh(1), base.material(1), base.material(1).program(1), at_depth(-5.0)];
    let stats = assemble(view(), &instances).stats();
    assert_eq!((stats.submitted, stats.culled, stats.drawn, stats.draws, stats.state_changes), (6, 1, 5, 4, 3));
}

#[test]
fn transforms_and_payloads_follow_the_order_on_request() {
    let instances =
        [(2.0, 20), (4.0, 40), (3.0, 30)].map(|(z, id)| at_depth(z).pass(Pass::Transparent).payload([id; 3]));
    let mut assembler = Assembler::<[u8; 3]>::new();
    assert_eq!(instances.map(|instance| assembler.submit(instance)), [0, 1, 2]);
    let mut list = DrawList::new();
    assembler.assemble(&view().gather_transforms(true).gather_payloads(true), &mut list);
    assert_eq!(list.transforms(), [1, 2, 0].map(|i| instances[i].transform));
    assert_eq!(list.payloads(), [[40; 3], [30; 3], [20; 3]]);

    assembler.assemble(&view(), &mut list);
    assert!(list.transforms().is_empty() && list.payloads().is_empty());
}

#[test]
fn a_cleared_assembler_empties_the_list() {
    let mut list = assemble(view(), &[at_depth(5.0)]);
    let mut assembler = Assembler::new();
    assembler.submit(at_depth(5.0));
    assembler.clear();
    assembler.assemble(&view(), &mut list);
    assert!(assembler.is_empty() && list.commands().is_empty() && list.indices().is_empty());
    assert_eq!(list.stats(), Default::default());
}
