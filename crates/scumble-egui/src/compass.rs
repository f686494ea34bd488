//! The axes in a viewport's corner, whose ends are buttons for the views along them.

use egui::{Align2, Color32, FontId, Id, Rect, Role, Sense, Stroke, Ui, Vec2, WidgetInfo};
use scumble::glam::DVec3;

use crate::screen::{AXIS_COLORS, Screen};

const ARM: f32 = 28.0;
const KNOB: f32 = 8.0;

/// Returns the side to look from, if one was clicked. It leaves so many points free above it.
pub(crate) fn show(ui: &Ui, id: Id, screen: &Screen, above: f32) -> Option<DVec3> {
    let reach = ARM + KNOB + 8.0;
    if screen.rect.size().min_elem() < 4.0 * reach + above {
        return None;
    }
    let (painter, center) =
        (ui.painter_at(screen.rect), screen.rect.right_top() + Vec2::new(-reach.max(above / 2.0), reach + above));
    let view_from_world = screen.camera.rotation.normalize().inverse();
    let mut ends = [0, 1, 2, 3, 4, 5].map(|end| {
        let direction = DVec3::AXES[end % 3] * if end < 3 { 1.0 } else { -1.0 };
        (end, direction, (view_from_world * direction).as_vec3())
    });
    ends.sort_by(|a, b| a.2.z.total_cmp(&b.2.z));

    let mut clicked = None;
    for (end, direction, in_view) in ends {
        let (position, name) =
            (center + ARM * Vec2::new(in_view.x, -in_view.y), ["X", "Y", "Z", "-X", "-Y", "-Z"][end]);
        let response =
            ui.interact(Rect::from_center_size(position, Vec2::splat(2.0 * KNOB)), id.with(end), Sense::CLICK);
        response.widget_info(|| WidgetInfo::labeled(Role::Button, true, format!("Look from {name}")));
        let color = AXIS_COLORS[end % 3].lerp_to_gamma(Color32::from_gray(70), 0.2 - 0.2 * in_view.z);
        let rim = Stroke::new(1.2, if response.hovered() { Color32::WHITE } else { color });
        if end < 3 {
            painter.line_segment([center, position], Stroke::new(2.0, color));
            painter.circle(position, KNOB, color, rim);
            painter.text(position, Align2::CENTER_CENTER, name, FontId::monospace(11.0), Color32::BLACK);
        } else {
            painter.circle(position, KNOB - 1.5, color.gamma_multiply(0.3), rim);
        }
        if response.clicked() {
            // The far end is hidden behind the near one, so a second click goes there.
            clicked = Some(if in_view.z > 0.9999 { -direction } else { direction });
        }
    }
    clicked
}
