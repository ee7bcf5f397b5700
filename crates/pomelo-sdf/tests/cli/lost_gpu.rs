//! A driver that loses its device or runs out of memory, under the command line and under a real window.

use std::fs;
use std::io::{BufRead, BufReader, Read};
use std::process::{Child, Command};
use std::time::{Duration, Instant};

use image::RgbImage;

use crate::{Folder, finish};

const RED_BALL: &str = r#"Scene(version: 1, output: "ball", render: (look: Classic, aa: 1), light: (ambient: 1),
    nodes: {"ball": (kind: "sphere", values: {"color": (1, 0, 0)})})"#;

/// With failing_vulkan.c built in it.
fn folder() -> Folder {
    let folder = Folder::with_scene(RED_BALL);
    // Were it unloaded with a device, the next one would find the real loader by the same name.
    let script = r#"cc -shared -fPIC -z nodelete "$0" -ldl -o libvulkan.so.1 \
        -DLOADER="\"$(cc -print-file-name=libvulkan.so.1)\""
    "#;
    let source = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/cli/failing_vulkan.c");
    let built = finish(folder.program("sh").args(["-c", script, source]), "");
    assert_eq!(built.status, 0, "{}", built.errors);
    folder
}

fn pomelo(folder: &Folder, arguments: &str) -> Command {
    let mut command = folder.command(arguments);
    // With no session bus and no runtime folder of the user's, it stays off their desktop.
    command.env("DBUS_SESSION_BUS_ADDRESS", "disabled:").env("XDG_RUNTIME_DIR", folder.path(""));
    command.env("LD_LIBRARY_PATH", folder.path("")).env("XDG_DATA_HOME", folder.path("data"));
    command
}

#[test]
fn a_command_fails_with_a_message_and_keeps_the_old_file() {
    let folder = folder();
    fs::write(folder.path("a.png"), "old").unwrap();
    for arguments in ["render scene.ron -o a.png --size 64x64", "bench scene.ron --size 64x64"] {
        for function in [
            "vkQueueSubmit",
            "vkWaitSemaphores",
            "vkGetSemaphoreCounterValue",
            "vkCreateImage",
            "vkCreateComputePipelines",
        ] {
            fs::write(folder.path(function), "").unwrap();
            let run = finish(&mut pomelo(&folder, arguments), "");
            let is_told = run.errors.starts_with("error: the GPU was lost") && run.errors.lines().count() == 1;
            assert!(run.status == 1 && is_told, "{arguments}, {function}: {}", run.errors);
            assert_eq!(fs::read(folder.path("a.png")).unwrap(), b"old");
        }
    }
}

struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        // Unlike `Child::kill`, this lets the X server remove its socket.
        if let Ok(None) = self.0.try_wait() {
            _ = Command::new("kill").arg(self.0.id().to_string()).status().and_then(|_| self.0.wait());
        }
    }
}

/// The editor on an X server of its own.
struct Desktop {
    editor: Running,
    _server: Running,
    display: String,
    folder: Folder,
}

#[track_caller]
fn wait_until(what: &str, mut is_done: impl FnMut() -> bool) {
    let deadline = Instant::now() + Duration::from_secs(120);
    while !is_done() {
        assert!(Instant::now() < deadline, "it never happened that {what}");
        std::thread::sleep(Duration::from_millis(200));
    }
}

impl Desktop {
    /// With a copy of the ball made, and not saved.
    fn with_unsaved_work() -> Self {
        let (folder, mut number) = (folder(), String::new());
        let server = folder.program("Xvfb").args("-displayfd 1 -noreset -screen 0 1520x1020x24".split(' ')).spawn();
        let mut server = Running(server.expect("`cargo xtask test` installs Xvfb"));
        BufReader::new(server.0.stdout.as_mut().unwrap()).read_line(&mut number).unwrap();
        let display = format!(":{}", number.trim());
        let editor = Running(pomelo(&folder, "scene.ron").env("DISPLAY", &display).spawn().unwrap());
        let desktop = Self { editor, _server: server, display, folder };
        desktop.wait_for_ball();
        desktop.press("ctrl+a ctrl+d");
        wait_until("the ball was copied", || desktop.is_unsaved());
        desktop
    }

    fn output(&self, program: &str, arguments: &str) -> Vec<u8> {
        self.folder.program(program).env("DISPLAY", &self.display).args(arguments.split(' ')).output().unwrap().stdout
    }

    fn window(&self) -> Option<u32> {
        str::from_utf8(&self.output("xdotool", "search --onlyvisible --name Pomelo")).ok()?.trim().parse().ok()
    }

    fn is_unsaved(&self) -> bool {
        String::from_utf8_lossy(&self.output("xdotool", "search --name Pomelo getwindowname")).contains('•')
    }

    fn press(&self, keys: &str) {
        self.output("xdotool", &format!("windowfocus --sync {} key {keys}", self.window().unwrap()));
    }

    fn screen(&self) -> RgbImage {
        let arguments =
            format!("-f x11grab -draw_mouse 0 -i {} -frames:v 1 -f rawvideo -pix_fmt rgb24 -", self.display);
        RgbImage::from_raw(1520, 1020, self.output("ffmpeg", &arguments)).unwrap()
    }

    fn wait_for_ball(&self) {
        let is_red = |pixel: &&image::Rgb<u8>| pixel[0] > 100 && pixel[1] < 10;
        wait_until("the ball was drawn", || self.screen().pixels().filter(is_red).count() > 10_000);
    }

    /// The logo and the menus' titles, which are textures.
    fn menu_bar(&self) -> RgbImage {
        image::imageops::crop_imm(&self.screen(), 0, 0, 400, 32).to_image()
    }

    /// Makes the next call of a function fail, and turns the view so that there is one.
    fn fail(&self, function: &str) {
        let old = self.window();
        self.press("1");
        fs::write(self.folder.path(function), "").unwrap();
        wait_until("the window closed", || {
            self.output("xdotool", "key 3");
            self.window() != old
        });
    }

    fn saved_balls(&self) -> usize {
        self.press("ctrl+s");
        wait_until("the scene was saved", || !self.is_unsaved());
        fs::read_to_string(self.folder.path("scene.ron")).unwrap().matches("sphere").count()
    }
}

#[test]
fn the_editor_draws_again_with_its_work_and_its_undo() {
    let desktop = Desktop::with_unsaved_work();
    let menu_bar = desktop.menu_bar();
    for function in ["vkQueueSubmit", "vkQueuePresentKHR", "vkGetSemaphoreCounterValue", "vkCreateBuffer"] {
        // The driver is not ready at the first try.
        fs::write(desktop.folder.path("vkCreateDevice"), "").unwrap();
        desktop.fail(function);
        desktop.wait_for_ball();
        assert!(desktop.menu_bar() == menu_bar && desktop.is_unsaved(), "{function}");
    }
    assert_eq!(desktop.saved_balls(), 2);
    desktop.press("ctrl+z");
    wait_until("the copy was undone", || desktop.is_unsaved());
    assert_eq!(desktop.saved_balls(), 1);
}

#[test]
fn with_no_gpu_to_go_back_to_the_editor_keeps_the_work_for_the_next_start() {
    let mut desktop = Desktop::with_unsaved_work();
    fs::create_dir(desktop.folder.path("vkCreateDevice")).unwrap();
    desktop.fail("vkQueueSubmit");
    wait_until("the editor gave up", || desktop.editor.0.try_wait().unwrap().is_some());
    let (Running(editor), mut errors) = (&mut desktop.editor, String::new());
    editor.stderr.take().unwrap().read_to_string(&mut errors).unwrap();
    assert!(editor.wait().unwrap().code() == Some(1) && errors.starts_with("error: the GPU was lost"), "{errors}");
    let kept = desktop.folder.path("data/pomelo/recovery").read_dir().unwrap().next().unwrap().unwrap().path();
    assert_eq!(fs::read_to_string(kept.join("scene.ron")).unwrap().matches("sphere").count(), 2);
}

#[test]
fn a_scene_that_loses_every_device_is_left_undrawn_until_it_changes() {
    let desktop = Desktop::with_unsaved_work();
    fs::create_dir(desktop.folder.path("vkCmdDispatch")).unwrap();
    desktop.fail("vkQueueSubmit");
    wait_until("a window stayed", || {
        let window = desktop.window();
        std::thread::sleep(Duration::from_secs(10));
        window.is_some() && desktop.window() == window
    });
    fs::remove_dir(desktop.folder.path("vkCmdDispatch")).unwrap();
    assert_eq!(desktop.saved_balls(), 2);
    desktop.press("ctrl+z");
    desktop.wait_for_ball();
}
