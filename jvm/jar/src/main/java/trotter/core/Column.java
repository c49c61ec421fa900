package trotter.core;

import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.util.function.BiConsumer;
import java.util.function.Function;
import trotter.encoding.Encoder;
import trotter.encoding.Kind;

/** One of an engine's types: what the native library calls it, and how its values are written. */
public final class Column {
    public static final Column NULL = new Column(Kind.NULL, (out, value) -> out.putNull());
    public static final Column FOREIGN = new Column(Kind.FOREIGN, NULL.writer);

    private static final int LONG_DIGITS = 18;

    public final Field type;
    private final BiConsumer<Encoder, Object> writer;

    /** The writer never sees null. */
    public Column(Kind kind, BiConsumer<Encoder, Object> writer, Field... inner) {
        this.type = new Field(null, kind, inner);
        this.writer = writer;
    }

    /** One with no fraction is often an id, so it keeps all of its digits. */
    public static Column ofDecimal(int precision, int scale, Function<Object, BigDecimal> reader) {
        if (scale != 0)
            return new Column(Kind.DOUBLE,
                              (out, value) -> out.putDouble(reader.apply(value).doubleValue()));
        if (precision <= LONG_DIGITS)
            return new Column(Kind.LONG,
                              (out, value) -> out.putLong(reader.apply(value).longValue()));
        return new Column(Kind.BIGINTEGER, (out, value) -> {
            String digits = reader.apply(value).toPlainString();
            out.putBytes(Kind.BIGINTEGER, digits.getBytes(StandardCharsets.US_ASCII));
        });
    }

    public void write(Encoder out, Object value) {
        if (value == null) out.putNull();
        else writer.accept(out, value);
    }
}
