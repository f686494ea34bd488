//! Saving and exporting, and the question that comes before unsaved edits are dropped.

use std::path::PathBuf;

use eframe::egui::{self, Context, Id, Modal, ViewportCommand};
use scumble::import::Export;
use scumble::{Scene, View};

use super::app::{App, Next, Saving};
use super::document::{self, Document, Review};
use super::files::{Outcome, Output, Written};
use crate::{Result, values};

impl App {
    pub(super) fn has_unsaved_edits(&self) -> bool {
        self.editor.history.state() != self.saving.saved_state
            || self.inspector.is_editing()
            || self.document.saved_views != self.saving.saved_review.0
            || self.viewport.view.guides.dimensions != self.saving.saved_review.1
    }

    pub(super) fn review(&self) -> Review {
        (self.document.saved_views.clone(), self.viewport.view.guides.dimensions.clone())
    }

    /// Shows a document that has been loaded, or asks first.
    pub(super) fn offer(&mut self, context: &Context, new: Box<Document>) -> Result {
        if !self.has_unsaved_edits() {
            return self.proceed(context, Next::Show(new));
        }
        // The file may have been changed by someone else, so a save does not replace it unasked.
        if new.inputs.paths == self.document.inputs.paths {
            self.document.home = None;
        }
        self.saving.question = Some(Next::Show(new));
        Ok(())
    }

    fn proceed(&mut self, context: &Context, next: Next) -> Result {
        self.saving = Saving { is_closing: matches!(next, Next::Close), ..Saving::default() };
        match next {
            Next::Close => context.send_viewport_cmd(ViewportCommand::Close),
            Next::Show(new) => self.install(*new)?,
        }
        Ok(())
    }

    pub(super) fn ask_before_dropping(&mut self, context: &Context) -> Result {
        let is_busy = self.has_unsaved_edits() || self.files.is_writing();
        if context.input(|input| input.viewport().close_requested()) && is_busy && !self.saving.is_closing {
            context.send_viewport_cmd(ViewportCommand::CancelClose);
            match self.files.is_writing() {
                true => self.saving.after_save = Some(Next::Close),
                false => self.saving.question = Some(Next::Close),
            }
        }
        let Some(next) = self.saving.question.take() else { return Ok(()) };
        let cause = match &next {
            Next::Close => "Closing would drop them.",
            Next::Show(new) if new.inputs.paths == self.document.inputs.paths => {
                "The files have been read again, and showing them as they are on disk would drop your edits."
            }
            Next::Show(_) => "Opening other files would drop them.",
        };
        let modal = Modal::new(Id::unique("unsaved edits")).show(context, |ui| {
            ui.set_width(340.0);
            ui.heading("There are unsaved edits");
            ui.label(cause);
            ui.add_space(8.0);
            let buttons =
                |ui: &mut egui::Ui| ["Save first", "Drop the edits", "Keep editing"].map(|it| ui.button(it).clicked());
            ui.horizontal(buttons).inner
        });
        match modal.inner {
            [true, ..] => {
                self.saving.after_save = Some(next);
                self.save();
            }
            [_, true, _] => self.proceed(context, next)?,
            [.., keeps] if keeps || modal.should_close() => {}
            _ => self.saving.question = Some(next),
        }
        Ok(())
    }

    pub(super) fn save(&mut self) {
        match self.document.home.clone() {
            Some(path) => self.write(path),
            None => self.files.ask_where_to_save(&self.document.inputs, Output::SceneFile),
        }
    }

    /// Writes a scene file or a GLB, as the name says. One at a time, so that an older one cannot end last.
    pub(super) fn write(&mut self, path: PathBuf) {
        if self.files.is_writing() {
            return self.files.report("The last save has not ended yet.");
        }
        self.editor.history.commit(&self.document.scene);
        let ((mut scene, mut view), files) = (self.own_picture(), self.document.files.clone());
        let (explosion, review) = (self.document.explosion.clone(), self.review());
        view.diagnostic = self.document.authored.diagnostic;
        let own = files.first().and_then(|file| file.cameras.first()?.camera(&scene).ok());
        view.camera =
            own.filter(|&own| document::fitted(own) == view.camera).unwrap_or_else(|| document::shaped(&view));
        let (grid, state) = (self.document.grid, self.editor.history.state());
        self.files.write(move || {
            explosion.into_iter().try_for_each(|mut explosion| explosion.set(&mut scene, 0.0))?;
            let exported = Export::new(&scene).imports(&files).view(&view).saved_views(&review.0).save(path)?;
            Ok(Outcome::Written(Written { exported, grid, state, review }))
        });
    }

    pub(super) fn take_written(
        &mut self,
        context: &Context,
        Written { exported, grid, state, review }: Written,
    ) -> Result {
        let Some(path) = exported.files.last() else { return Ok(()) };
        self.files.notice = Some(format!("Saved {}", std::path::absolute(path)?.display()));
        self.document.warnings.extend(exported.warnings.iter().map(ToString::to_string));
        let earlier = self.document.inputs.paths.clone();
        if values::has_extension(path, &["json"]) && grid == self.document.grid {
            (self.saving.saved_state, self.saving.saved_review) = (state, review);
            (self.document.inputs, self.document.home) =
                (self.document.inputs.saved_as(path.clone()), Some(path.clone()));
            self.files.follow_saved(&earlier, &exported.files);
        }
        match self.saving.after_save.take() {
            Some(next) if self.has_unsaved_edits() => self.saving.question = Some(next),
            // What was loaded beside the old files joins the saved one.
            Some(Next::Show(new)) if new.inputs.paths.starts_with(&earlier) => {
                self.files.open(&self.document.inputs, new.inputs.paths[earlier.len()..].to_vec(), true);
            }
            Some(next) => self.proceed(context, next)?,
            None => {}
        }
        Ok(())
    }

    /// The grid is the viewer's, so it is left out, as the gizmo, the outlines and its own levels of detail are.
    pub(super) fn own_picture(&self) -> (Scene, View) {
        let (mut scene, mut view) = (self.document.scene.clone(), self.viewport.view.clone());
        _ = scene.remove(self.document.grid);
        view.lod_error = view.lod_error.min(self.document.authored.lod_error);
        (scene, view)
    }
}
