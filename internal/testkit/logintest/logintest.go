// Package logintest listens on loopback for the start of a connection, up to the client's login, and then hangs up.
package logintest

import (
	"crypto/tls"
	"encoding/binary"
	"io"
	"net"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

// Listener takes one connection.
type Listener struct{ *net.TCPListener }

// Listen opens a free port until the test ends.
func Listen(t *testing.T) Listener {
	listener, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
	require.NoError(t, err)
	t.Cleanup(func() { _ = listener.Close() })
	require.NoError(t, listener.SetDeadline(time.Now().Add(time.Minute)))
	return Listener{listener}
}

// Login is the client's LOGIN7 message.
type Login struct {
	Content       []byte
	LargestPacket int
}

// ReadLogin answers PRELOGIN and reads the login. With a certificate it encrypts; without one it says that it cannot.
func (l Listener) ReadLogin(certificate *tls.Certificate) (Login, error) {
	conn, err := l.Accept()
	if err != nil {
		return Login{}, err
	}
	defer func() { _ = conn.Close() }()
	_ = conn.SetDeadline(time.Now().Add(time.Minute))
	if _, err := readMessage(conn); err != nil {
		return Login{}, err
	}
	const encryptionOn, notSupported = 1, 2
	reply := []byte{4, 1, 0, 15, 0, 0, 1, 0, 1, 0, 6, 0, 1, 0xFF, encryptionOn} // a header and one option
	if certificate == nil {
		reply[len(reply)-1] = notSupported
	}
	if _, err := conn.Write(reply); err != nil {
		return Login{}, err
	}
	if certificate == nil {
		return readMessage(conn)
	}
	wrapped := &handshake{Conn: conn}
	encrypted := tls.Server(wrapped, &tls.Config{Certificates: []tls.Certificate{*certificate}, MaxVersion: tls.VersionTLS12})
	if err := encrypted.Handshake(); err != nil {
		return Login{}, err
	}
	wrapped.isOver = true
	return readMessage(encrypted)
}

// readMessage reads the packets of one TDS message.
func readMessage(conn io.Reader) (message Login, err error) {
	for header := make([]byte, 8); header[1]&1 == 0; { // the low bit of the status marks the last packet
		if _, err := io.ReadFull(conn, header); err != nil {
			return message, err
		}
		body := make([]byte, binary.BigEndian.Uint16(header[2:])-8)
		if _, err := io.ReadFull(conn, body); err != nil {
			return message, err
		}
		message.Content, message.LargestPacket = append(message.Content, body...), max(message.LargestPacket, len(header)+len(body))
	}
	return message, nil
}

// handshake carries the TLS handshake in PRELOGIN packets, as TDS does.
type handshake struct {
	net.Conn
	unread []byte
	isOver bool
}

func (h *handshake) Read(b []byte) (int, error) {
	if h.isOver {
		return h.Conn.Read(b)
	}
	if len(h.unread) == 0 {
		message, err := readMessage(h.Conn)
		if err != nil {
			return 0, err
		}
		h.unread = message.Content
	}
	n := copy(b, h.unread)
	h.unread = h.unread[n:]
	return n, nil
}

func (h *handshake) Write(b []byte) (int, error) {
	size := len(b) + 8
	_, err := h.Conn.Write(append([]byte{0x12, 1, byte(size >> 8), byte(size), 0, 0, 1, 0}, b...))
	return len(b), err
}
