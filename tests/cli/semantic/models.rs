//! Finding the model, checking its identity, and caching its token table.

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::path::PathBuf;
use std::sync::mpsc::{self, Receiver};

use super::create_sandbox;
use super::tiny_model::write_model;
use crate::support::{Run, Sandbox};

const BUILD: &str = "build sources -o index.plx --force --semantic --model model";
const COMMIT: &str = "0123456789abcdef0123456789abcdef01234567";

#[track_caller]
fn assert_error(sandbox: &Sandbox, line: &str, expected_parts: &[&str]) {
    let message = sandbox.error(line);
    assert!(expected_parts.iter().all(|part| message.contains(part)), "{line}: {message}");
}

#[test]
fn a_missing_or_different_model_is_an_error() {
    let sandbox = create_sandbox();
    sandbox.ok(BUILD);
    let expected = sandbox.report("query index.plx essay.txt");
    let info = sandbox.report("info index.plx");
    let hash = info["model_hash"].as_str().unwrap();
    fs::rename(sandbox.path("model"), sandbox.path("moved")).unwrap();
    let lines = ["query index.plx essay.txt", "cross index.plx", "add index.plx essay.txt"];
    for line in lines {
        assert_error(&sandbox, line, &["neither a directory", hash, "--model"]);
    }
    sandbox.ok("verify index.plx");
    sandbox.ok("remove index.plx sources/0.txt");
    assert_eq!(sandbox.report("query index.plx essay.txt --model moved"), expected);

    write_model(&sandbox.path("model"), 2);
    for line in lines {
        assert_error(&sandbox, line, &["different hash", hash, "--model"]);
    }
    sandbox.ok("build essay.txt -o other.plx --semantic --model model");
    sandbox.ok("build essay.txt -o lexical.plx");
    assert_error(&sandbox, "merge index.plx other.plx -o all.plx", &["with the model", hash]);
    assert_error(
        &sandbox,
        "query lexical.plx essay.txt --index index.plx",
        &["without --semantic"],
    );
    assert_error(&sandbox, "query lexical.plx essay.txt --semantic", &["has no embeddings"]);
    assert_error(&sandbox, "build sources -o new.plx --model model", &["--model needs --semantic"]);
    assert_error(&sandbox, "query other.plx essay.txt --method fastdocode", &["--method"]);
}

#[test]
fn an_invalid_model_file_is_named() {
    let sandbox = create_sandbox();
    for name in ["config.json", "tokenizer.json", "model.safetensors"] {
        let path = format!("model/{name}");
        let original = sandbox.read(&path);
        sandbox.write(&path, &original[..original.len() / 2]);
        assert_error(&sandbox, BUILD, &[name]);
        fs::remove_file(sandbox.path(&path)).unwrap();
        assert_error(&sandbox, BUILD, &[name]);
        sandbox.write(&path, original);
    }
    let config = String::from_utf8(sandbox.read("model/config.json")).unwrap();
    for (old, new, expected) in
        [("\"bert\"", "\"mpnet\"", "model_type"), (":256", ":512", "expected F32")]
    {
        sandbox.write("model/config.json", config.replace(old, new));
        assert_error(&sandbox, BUILD, &[expected]);
    }
}

#[test]
fn a_damaged_or_partial_token_table_is_completed() {
    let sandbox = create_sandbox();
    sandbox.ok(BUILD);
    let hash = sandbox.report("info index.plx")["model_hash"].as_str().unwrap().to_owned();
    let (table_path, index) = (format!("cache/{hash}.tokens"), sandbox.read("index.plx"));
    let table = sandbox.read(&table_path);
    let mut damaged = table.clone();
    damaged[50_000] ^= 1;
    let partial_path = format!("cache/{hash}.partial");
    for (path, content) in [(&table_path, &damaged[..]), (&partial_path, &table[..table.len() - 9])]
    {
        fs::remove_file(sandbox.path(&table_path)).unwrap();
        sandbox.write(path, content);
        sandbox.ok(BUILD);
        assert!(sandbox.read(&table_path) == table && sandbox.read("index.plx") == index);
    }
}

#[test]
fn a_damaged_compiled_tokenizer_is_replaced() {
    let sandbox = create_sandbox();
    sandbox.ok(BUILD);
    let hash = sandbox.report("info index.plx")["model_hash"].as_str().unwrap().to_owned();
    let (path, index) = (format!("cache/{hash}.tokenizer"), sandbox.read("index.plx"));
    let mut damaged = sandbox.read(&path);
    damaged[0] ^= 1;
    for content in [&damaged[..], &damaged[..99], &[]] {
        sandbox.write(&path, content);
        // The second build reads the file that the first one wrote.
        for _ in 0..2 {
            sandbox.ok(BUILD);
            assert!(sandbox.read(&path) != content && sandbox.read("index.plx") == index);
        }
    }
}

#[test]
fn damaged_embeddings_are_detected() {
    let sandbox = create_sandbox();
    sandbox.ok(BUILD);
    let mut index = sandbox.read("index.plx");
    let trailer = index.windows(4).position(|bytes| bytes == b"EMBD").unwrap();
    index[trailer - 200] ^= 1;
    sandbox.write("index.plx", index);
    for line in ["verify index.plx", "query index.plx essay.txt"] {
        assert_error(&sandbox, line, &["damaged", "embeddings"]);
    }
}

/// Serves the files in `directory` as a Hugging Face repository. Returns its URL, and the first
/// line of each request.
fn start_mock_hub(directory: PathBuf) -> (String, Receiver<String>) {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let (url, (sender, requests)) =
        (format!("http://{}", listener.local_addr().unwrap()), mpsc::channel());
    std::thread::spawn(move || {
        for mut stream in listener.incoming().flatten() {
            let lines = BufReader::new(&stream).lines().map_while(Result::ok);
            let request = Vec::from_iter(lines.take_while(|line| !line.is_empty())).remove(0);
            let name = request.split(' ').nth(1).unwrap().rsplit('/').next().unwrap();
            let body = fs::read(directory.join(name)).unwrap();
            let head = format!(
                "HTTP/1.1 200 OK\r\nConnection: close\r\nContent-Length: {}\r\n\
                 ETag: \"{name}\"\r\nX-Repo-Commit: {COMMIT}\r\n\r\n",
                body.len()
            );
            let body = if request.starts_with("GET") { &body[..] } else { &[] };
            sender.send(request).ok();
            stream.write_all(&[head.as_bytes(), body].concat()).ok();
        }
    });
    (url, requests)
}

#[test]
fn a_model_is_downloaded_once_and_only_on_request() {
    let sandbox = create_sandbox();
    let (url, requests) = start_mock_hub(sandbox.path("model"));
    let run = |line: &str, offline: &str| {
        let mut command = sandbox.command(line);
        command.env_remove("HF_TOKEN").env_remove("HF_HUB_CACHE").env("NO_PROXY", "127.0.0.1");
        command.env("HF_ENDPOINT", &url).env("HF_HOME", sandbox.path("hub"));
        Run::from(command.env("HF_HUB_OFFLINE", offline).output().unwrap())
    };
    let build = "build sources -o index.plx --force --semantic --model owner/tiny";
    assert_eq!(run("query sources essay.txt", "0").status, Some(0));
    assert!(run(build, "1").stderr.contains("HF_HUB_OFFLINE"));
    assert_eq!(requests.try_iter().count(), 0);

    let downloaded = run(build, "0");
    assert_eq!(downloaded.status, Some(0), "{}", downloaded.stderr);
    assert_eq!(requests.try_iter().filter(|line| line.starts_with("GET /owner/tiny/")).count(), 3);
    assert_eq!(sandbox.report("info index.plx")["model"], format!("owner/tiny@{COMMIT}"));

    assert_eq!(run(build, "0").status, Some(0));
    assert!(run("query index.plx essay.txt", "0").stdout.contains("translation"));
    assert_eq!(requests.try_iter().count(), 0);
}
