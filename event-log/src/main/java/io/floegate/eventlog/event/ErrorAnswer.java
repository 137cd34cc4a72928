package io.floegate.eventlog.event;

/** The error that a client was given, as far as a repeat of its request needs it. The message may quote the request, and is not kept. */
public record ErrorAnswer(int status, String type) {}
