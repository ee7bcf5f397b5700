//! Runs jobs in headless Chromium. web/runner.js does each, and posts its picture back to a server on loopback.

use std::collections::HashMap;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::process::{Child, Command, Stdio};
use std::sync::{Arc, mpsc};
use std::time::Duration;

use image::RgbaImage;
use serde_json::Value;

const WEB: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/render/exports/web");
const THREE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../xtask/npm/node_modules/three/build");

pub struct Job {
    /// The runner's function, and its argument, to which the address of the source is added.
    pub function: &'static str,
    pub settings: Value,
    pub source: String,
}

struct Browser(Child);

impl Drop for Browser {
    fn drop(&mut self) {
        _ = self.0.kill().and_then(|()| self.0.wait());
    }
}

/// Answers one request. What is posted goes to `results`.
fn serve(stream: &TcpStream, files: &HashMap<String, Vec<u8>>, results: &mpsc::Sender<Vec<u8>>) -> Option<()> {
    let mut reader = BufReader::new(stream);
    let head: Vec<_> = (&mut reader).lines().map_while(Result::ok).take_while(|line| !line.is_empty()).collect();
    let path = head.first()?.split(' ').nth(1)?;
    if let Some(length) = head.iter().find_map(|line| line.strip_prefix("Content-Length: ")?.parse().ok()) {
        let mut body = vec![0; length];
        reader.read_exact(&mut body).ok()?;
        results.send(body).ok()?;
    }
    let (ty, body) =
        (if path.ends_with(".js") { "javascript" } else { "html" }, files.get(path).map_or(&[][..], |body| body));
    let head =
        format!("HTTP/1.0 200 OK\r\nContent-Type: text/{ty}; charset=utf-8\r\nContent-Length: {}\r\n\r\n", body.len());
    { stream }.write_all(&[head.as_bytes(), body].concat()).ok()
}

/// Each job's picture, or what went wrong.
pub fn run(jobs: Vec<Job>) -> Vec<Result<RgbaImage, String>> {
    let (mut files, mut listed, count) = (HashMap::new(), Vec::new(), jobs.len());
    for (index, Job { function, mut settings, source }) in jobs.into_iter().enumerate() {
        let address = format!("/{index}.{}", if function.starts_with("three") { "js" } else { "html" });
        (settings["function"], settings["address"]) = (function.into(), address.clone().into());
        files.insert(address, source.into_bytes());
        listed.push(settings);
    }
    files.insert("/jobs".into(), Value::from(listed).to_string().into_bytes());
    for entry in [WEB, THREE]
        .into_iter()
        .flat_map(|folder| std::fs::read_dir(folder).expect("`cargo xtask test` installs three.js").flatten())
    {
        files.insert(format!("/{}", entry.file_name().display()), std::fs::read(entry.path()).unwrap());
    }
    let (listener, files, (sender, results)) =
        (TcpListener::bind("127.0.0.1:0").unwrap(), Arc::new(files), mpsc::channel());
    let address = format!("http://{}/runner.html", listener.local_addr().unwrap());
    std::thread::spawn(move || {
        for stream in listener.incoming().flatten() {
            let (files, sender) = (files.clone(), sender.clone());
            std::thread::spawn(move || serve(&stream, &files, &sender));
        }
    });

    let profile = tempfile::tempdir().unwrap();
    let flags = "--headless --use-angle=swiftshader --enable-unsafe-swiftshader --enable-unsafe-webgpu --use-webgpu-adapter=swiftshader \
                 --disable-gpu-watchdog --disable-quic \
                 --no-first-run --disable-background-networking --disable-component-update --disable-sync --no-proxy-server";
    let is_root = Command::new("id").arg("-u").output().is_ok_and(|id| id.stdout == b"0\n");
    let mut chromium = Command::new("chromium");
    chromium.args(flags.split_whitespace()).args(is_root.then_some("--no-sandbox"));
    chromium.arg(format!("--user-data-dir={}", profile.path().display())).arg(address);
    let _browser =
        Browser(chromium.stdout(Stdio::null()).stderr(Stdio::null()).spawn().expect("chromium is installed"));
    let next = |_| {
        let body = results.recv_timeout(Duration::from_secs(600)).expect("the browser answers");
        image::load_from_memory(&body)
            .map(|picture| picture.into_rgba8())
            .map_err(|_| String::from_utf8_lossy(&body).into())
    };
    (0..count).map(next).collect()
}
