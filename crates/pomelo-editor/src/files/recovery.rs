//! Keeping unsaved work where the next start will find it.
//!
//! While it has unsaved work, each window has a folder of its own, and holds a lock on a file in it. The system frees
//! the lock however the process ends, so a folder that can be locked has been left behind.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, Sender, channel};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use pomelo_scene::{Scene, write_atomically};

use super::name_of;
use crate::dialogs::Question;
use crate::{Editor, Session};

/// A drag is written this often, not at every frame.
const PAUSE: Duration = Duration::from_secs(1);

/// One window's folder.
struct Shelter {
    folder: PathBuf,
    lock: File,
}

impl Shelter {
    fn claim(folder: PathBuf) -> io::Result<Self> {
        let lock = File::create(folder.join("lock"))?;
        lock.try_lock()?;
        Ok(Self { folder, lock })
    }

    fn new(root: &Path) -> io::Result<Self> {
        fs::create_dir_all(root)?;
        Self::claim(tempfile::Builder::new().prefix("window-").tempdir_in(root)?.keep())
    }

    /// The newest that a window has left behind.
    fn abandoned(root: &Path) -> Option<Self> {
        let dated = |folder: PathBuf| Some((folder.join("scene.ron").metadata().ok()?.modified().ok()?, folder));
        let mut folders: Vec<_> = fs::read_dir(root).ok()?.filter_map(|entry| dated(entry.ok()?.path())).collect();
        folders.sort();
        folders.into_iter().rev().find_map(|(_, folder)| Self::claim(folder).ok())
    }

    fn write(&self, Work { scene, origin }: &Work) -> io::Result<()> {
        let origin = origin.as_deref().and_then(Path::to_str).unwrap_or_default();
        write_atomically(&self.folder.join("origin"), |file| file.write_all(origin.as_bytes()))?;
        write_atomically(&self.folder.join("scene.ron"), |file| file.write_all(scene.to_ron().as_bytes()))
    }

    fn origin(&self) -> Option<PathBuf> {
        fs::read_to_string(self.folder.join("origin")).ok().filter(|path| !path.is_empty()).map(PathBuf::from)
    }

    fn remove(self) {
        // The scene goes while the lock is held, so that no other window offers it. What else is left does no harm.
        _ = fs::remove_file(self.folder.join("scene.ron"));
        drop(self.lock);
        _ = fs::remove_dir_all(self.folder);
    }
}

struct Work {
    scene: Scene,
    /// The file that it is a changed copy of.
    origin: Option<PathBuf>,
}

enum Order {
    /// The unsaved work, or that there is none.
    Keep(Option<Box<Work>>),
    /// Go on in this folder, whose work has been recovered.
    Adopt(Shelter),
}

pub struct Recovery {
    root: PathBuf,
    keeper: Option<(Sender<Order>, JoinHandle<()>)>,
    failures: Receiver<io::Error>,
}

fn keep(root: &Path, orders: &Receiver<Order>, report: impl Fn(io::Error)) {
    let mut shelter: Option<Shelter> = None;
    while let Ok(first) = orders.recv() {
        let (until, mut newest) = (Instant::now() + PAUSE, None);
        let following = std::iter::from_fn(|| orders.recv_timeout(until.checked_duration_since(Instant::now())?).ok());
        for order in [first].into_iter().chain(following) {
            match order {
                Order::Keep(work) => newest = Some(work),
                Order::Adopt(adopted) => (_, newest) = (shelter.replace(adopted).map(Shelter::remove), None),
            }
        }
        match newest {
            Some(Some(work)) => {
                let written = shelter
                    .take()
                    .map_or_else(|| Shelter::new(root), Ok)
                    .and_then(|own| shelter.insert(own).write(&work));
                written.unwrap_or_else(&report);
            }
            Some(None) => _ = shelter.take().map(Shelter::remove),
            None => {}
        }
    }
}

impl Recovery {
    pub fn new(context: &egui::Context, root: PathBuf) -> Self {
        let ((sender, orders), (reporter, failures)) = (channel(), channel());
        let (folder, context) = (root.clone(), context.clone());
        let report = move |error| {
            _ = reporter.send(error);
            context.request_repaint();
        };
        Self { root, keeper: Some((sender, std::thread::spawn(move || keep(&folder, &orders, report)))), failures }
    }

    fn send(&self, order: Order) {
        self.keeper.as_ref().map(|(sender, _)| sender.send(order));
    }
}

impl Drop for Recovery {
    /// Waits for the last order to be carried out, also when a panic ends the program.
    fn drop(&mut self) {
        if let Some((sender, thread)) = self.keeper.take() {
            drop(sender);
            _ = thread.join();
        }
    }
}

impl Editor {
    pub(super) fn protect_work(&mut self) {
        let (session, Some(recovery)) = (&mut self.session, &self.files.recovery) else { return };
        let is_at_risk = session.is_unsaved() && !self.files.is_quitting();
        let state = Some(([session.opened, session.history().revision(), session.drafts.revision], is_at_risk));
        if std::mem::replace(&mut self.files.protected, state) != state {
            let work = || Box::new(Work { scene: session.scene_with_view(), origin: session.path.clone() });
            recovery.send(Order::Keep(is_at_risk.then(work)));
        }
        if let Some(error) = recovery.failures.try_iter().last() {
            session
                .warn(format!("Unsaved work is not protected against a crash: {}: {error}", recovery.root.display()));
            self.context.request_repaint();
        }
    }

    pub(crate) fn offer_recovery(&mut self) {
        let Some(shelter) = self.files.recovery.as_ref().and_then(|recovery| Shelter::abandoned(&recovery.root)) else {
            return;
        };
        let origin = shelter.origin();
        let title = origin.as_deref().map_or("Untitled".into(), name_of);
        self.fonts.cover(&title);
        let text = format!("Pomelo stopped before the changes to {title} were saved.");
        let shelter = std::rc::Rc::new(std::cell::Cell::new(Some(shelter)));
        let discarded = shelter.clone();
        let recover = move |editor: &mut Editor| {
            let Some(shelter) = shelter.take() else { return };
            let path = shelter.folder.join("scene.ron");
            let read = move || Scene::load(&path).map(|scene| Session::of(scene, title, origin));
            editor.wait_for("Recovering…", read, |editor, session| match session {
                Ok(session) => {
                    editor.show(session);
                    editor.session.set_saved(false);
                    editor.files.recovery.as_ref().inspect(|recovery| recovery.send(Order::Adopt(shelter)));
                }
                Err(error) => editor.tell("The work cannot be recovered", error),
            });
        };
        let discard = move |editor: &mut Editor| {
            discarded.take().into_iter().for_each(Shelter::remove);
            editor.offer_recovery();
        };
        self.dialogs.open(
            Question::new("Recover unsaved work?", text)
                .answer("Recover", recover)
                .or("Later")
                .answer("Discard", discard),
        );
    }
}
