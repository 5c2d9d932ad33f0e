//! The remote console, over loopback.

use std::io::{Read, Write};
use std::net::TcpStream;
use std::{fs, thread};

use crumple_console::remote::{Client, Inbox, Link, Server};

use crate::Game;

fn listen(game: &Game, inbox: &Inbox<Game>) -> Server {
    Server::listen("127.0.0.1:0".parse().unwrap(), &game.path("token"), inbox.sender()).unwrap()
}

#[test]
fn a_client_with_the_token_runs_and_completes_commands() {
    let (mut game, inbox) = (Game::new(), Inbox::default());
    let token_file = game.write("token", "left by an earlier run, and readable by all");
    let server = listen(&game, &inbox);
    #[cfg(unix)]
    assert_eq!(
        std::os::unix::fs::MetadataExt::mode(&fs::metadata(&token_file).unwrap()) & 0o777,
        0o600
    );

    let (client, sender) = (Client::connect(&token_file, None).unwrap(), inbox.sender());
    let user = thread::spawn(move || {
        let replies = (client.execute("r.MSAA 2; nonsense"), client.complete("r.ms"));
        sender.close();
        replies
    });
    inbox.serve_until_closed(&mut game);
    let (answers, completions) = user.join().unwrap();
    assert_eq!(
        answers.unwrap().iter().map(|answer| answer.is_ok()).collect::<Vec<_>>(),
        [true, false]
    );
    assert_eq!((&*completions.unwrap()[0].line, game.settings().msaa), ("r.MSAA", 2));
    drop(server);
    assert!(!token_file.exists());
}

#[test]
fn nothing_runs_without_the_token() {
    let (mut game, inbox) = (Game::new(), Inbox::default());
    let server = listen(&game, &inbox);
    let stale = game.write(
        "stale",
        fs::read_to_string(game.path("token")).unwrap().replace("token\":\"", "token\":\"0"),
    );
    assert!(Client::connect(&stale, None).err().unwrap().to_string().contains("token was refused"));
    for greeting in ["{\"execute\":\"shoot\"}\n", "shoot\n", &"x".repeat(1000)] {
        let mut stream = TcpStream::connect(server.address()).unwrap();
        stream.write_all(greeting.as_bytes()).unwrap();
        stream.read_to_end(&mut Vec::new()).ok();
    }
    inbox.serve_pending(&mut game);
    assert_eq!(game.shots, 0);
}

#[test]
fn only_loopback_is_served() {
    let game = Game::new();
    let refusal = Server::listen(
        "0.0.0.0:0".parse().unwrap(),
        &game.path("token"),
        Inbox::<Game>::default().sender(),
    );
    assert!(refusal.err().unwrap().to_string().contains("ssh tunnel"));
}
