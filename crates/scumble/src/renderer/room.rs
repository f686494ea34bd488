//! How much room exact transparency gets in a renderer that never waits. It follows what earlier frames have needed.

use crate::gpu::Ticket;
use crate::passes::transparency::Demand;

/// More room means more bands, each of which draws the blended items again. So it grows to at most this many times the setting.
const MOST_GROWTH: f32 = 16.0;
/// It shrinks to what this many pictures in a row have needed.
const PICTURES_TO_SHRINK: u32 = 64;

pub(super) struct Room {
    least: f32,
    /// In fragments to a pixel.
    pub(super) layers: f32,
    /// For the pictures that the GPU has not finished.
    pending: Vec<Ticket<Demand>>,
    /// The most that the recent pictures have needed, and their number.
    peak: f32,
    pictures: u32,
    growths: u64,
    has_overflowed: bool,
}

/// Tells a host that draws only on change whether its picture is final.
#[derive(Debug, Clone, Copy)]
pub struct RoomReport {
    /// A picture that was recorded when this was less should be drawn again.
    pub growths: u64,
    /// Whether the GPU has yet to finish a picture that may need more room.
    pub is_pending: bool,
}

impl Room {
    pub(super) fn new(layers: f32) -> Self {
        Self { least: layers, layers, pending: Vec::new(), peak: 0.0, pictures: 0, growths: 0, has_overflowed: false }
    }

    /// Keeps the questions of new pictures. Returns whether earlier ones have overflowed since the last call.
    pub(super) fn watch(&mut self, demands: Vec<Ticket<Demand>>) -> bool {
        self.pending.extend(demands);
        std::mem::take(&mut self.has_overflowed)
    }

    /// Takes the answers that have come.
    pub(super) fn update(&mut self) -> RoomReport {
        for mut ticket in std::mem::take(&mut self.pending) {
            match ticket.poll() {
                Some(Ok(demand)) => self.follow(demand),
                Some(Err(_)) => {}
                None => self.pending.push(ticket),
            }
        }
        RoomReport { growths: self.growths, is_pending: !self.pending.is_empty() }
    }

    fn follow(&mut self, demand: Demand) {
        let wanted = demand.room().min(MOST_GROWTH * self.least);
        self.has_overflowed |= demand.overflowed;
        if demand.overflowed && wanted > self.layers && demand.layers > self.layers {
            (self.layers, self.growths) = (wanted, self.growths + 1);
        }
        (self.peak, self.pictures) = (self.peak.max(wanted), self.pictures + 1);
        if self.pictures == PICTURES_TO_SHRINK {
            self.layers = self.layers.min(self.peak).max(self.least);
            (self.peak, self.pictures) = (0.0, 0);
        }
    }
}

#[test]
fn room_grows_on_overflow_up_to_a_limit_and_shrinks_when_it_is_long_unused() {
    let mut room = Room::new(4.0);
    let mut after = |layers: f32, pictures: u32| {
        (0..pictures).for_each(|_| room.follow(Demand { layers, overflowed: layers > room.layers }));
        (room.layers, room.growths)
    };
    assert_eq!([after(3.9, 1), after(8.0, 1), after(1000.0, 5)], [(4.0, 0), (10.0, 1), (64.0, 2)]);
    assert_eq!([after(16.0, 60), after(16.0, 64), after(0.0, 128)], [(64.0, 2), (20.0, 2), (4.0, 2)]);
}
