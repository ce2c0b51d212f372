//! UDP on the loopback address only, where ggrs's own socket would listen on all of them.

use std::io;
use std::net::{Ipv4Addr, SocketAddr, UdpSocket};

use ggrs::{Message, NonBlockingSocket};

pub struct Socket(UdpSocket);

impl Socket {
    /// A socket on a free port, and its address.
    pub fn open() -> io::Result<(Self, SocketAddr)> {
        let socket = UdpSocket::bind((Ipv4Addr::LOCALHOST, 0))?;
        socket.set_nonblocking(true)?;
        let address = socket.local_addr()?;
        Ok((Self(socket), address))
    }
}

/// A datagram that cannot be sent or read is a lost one, which ggrs makes up for.
impl NonBlockingSocket<SocketAddr> for Socket {
    fn send_to(&mut self, message: &Message, address: &SocketAddr) {
        if let Ok(bytes) = postcard::to_allocvec(message) {
            let _ = self.0.send_to(&bytes, address);
        }
    }

    fn receive_all_messages(&mut self) -> Vec<(SocketAddr, Message)> {
        let (mut messages, mut buffer) = (Vec::new(), [0; 4096]);
        while let Ok((len, from)) = self.0.recv_from(&mut buffer) {
            messages
                .extend(postcard::from_bytes(&buffer[..len]).ok().map(|message| (from, message)));
        }
        messages
    }
}
