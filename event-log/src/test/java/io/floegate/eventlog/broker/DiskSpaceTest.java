package io.floegate.eventlog.broker;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DiskSpaceTest {
    @TempDir
    Path dir;

    @Test
    void tooLittleRoomIsNamedWithTheDirectoryAndTheRemedy() {
        assertThatThrownBy(() -> DiskSpace.require(dir, Long.MAX_VALUE))
                .hasMessageContainingAll(dir.toString(), "the disk is full", "Make room");
    }

    @Test
    void aCheckThatPassesLeavesOnlyTheDirectory() {
        DiskSpace.require(dir.resolve("new"));

        assertThat(dir.resolve("new")).isEmptyDirectory();
    }
}
