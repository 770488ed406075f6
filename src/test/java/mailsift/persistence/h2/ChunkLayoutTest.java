package mailsift.persistence.h2;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import mailsift.persistence.h2.ChunkLayout.Chunk;
import org.junit.jupiter.api.Test;

class ChunkLayoutTest {
  private static final long MEBIBYTE = 1 << 20;

  @Test
  void parsesOnlyPositionedChunksInFileOrder() {
    ChunkLayout layout =
        ChunkLayout.parse(
            Map.of(
                "chunk.a", "chunk:a,block:10,len:4,max:400,liveMax:1",
                "chunk.b", "chunk:b,block:2,len:1,max:400,pinCount:1",
                "chunk.c", "chunk:c,block:0,len:0,max:400",
                "root.1", "140000"));

    assertThat(layout.chunks())
        .containsExactly(
            new Chunk(11, 8192, 12288, 100, true), new Chunk(10, 65536, 81920, 1, false));
  }

  @Test
  void selectsSparsestLiveChunksThatFitOneStep() {
    ChunkLayout layout =
        new ChunkLayout(
            List.of(
                createChunk(1, 1, 60),
                createChunk(2, 1, 0),
                createChunk(3, 1, 50),
                createChunk(4, 1, 10),
                createChunk(5, 1, 90)));

    assertThat(layout.selectSparseChunks(70)).containsExactlyInAnyOrder(3, 4);
    assertThat(layout.selectSparseChunks(5)).isEmpty();
  }

  @Test
  void selectsChunkLargerThanOneStepAlone() {
    assertThat(
            new ChunkLayout(List.of(createChunk(1, 9, 50), createChunk(10, 1, 60)))
                .selectSparseChunks(70))
        .containsExactly(1);
  }

  @Test
  void retainsOnlySmallChunks() {
    Chunk smallChunk = new Chunk(9, 8192, 16384, 50, false);

    assertThat(
            new ChunkLayout(List.of(smallChunk, createChunk(1, 1, 50)))
                .retainSmallChunks()
                .chunks())
        .containsExactly(smallChunk);
  }

  @Test
  void movesLastChunkThatFitsEarlierGap() {
    assertThat(
            new ChunkLayout(
                    List.of(
                        createChunk(1, 1, 90),
                        createChunk(3, 1, 90),
                        createChunk(4, 1, 90),
                        createChunk(5, 2, 90)))
                .selectChunkToMoveForward())
        .containsExactly(4);
  }

  /** The ID is the position in mebibytes. */
  private static Chunk createChunk(int id, int mebibytes, int fillPercent) {
    return new Chunk(id, id * MEBIBYTE, (id + mebibytes) * MEBIBYTE, fillPercent, false);
  }
}
