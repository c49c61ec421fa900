package trotter.core;

import java.io.Serializable;
import trotter.encoding.Decoder;
import trotter.encoding.Encoder;
import trotter.encoding.Kind;

/** A type with a name, which may be null, as jvm/native/types.c reads and writes it. */
public final class Field implements Serializable {
    private static final long serialVersionUID = 1;

    public final String name;
    public final Kind kind;

    /** A tuple's fields, a bag's item or a map's value. */
    public final Field[] inner;

    public Field(String name, Kind kind, Field... inner) {
        this.name = name;
        this.kind = kind;
        this.inner = inner;
    }

    public Field named(String other) { return new Field(other, kind, inner); }

    public void write(Encoder out) {
        out.begin(Kind.TUPLE, 2 + inner.length).putString(name).putLong(kind.ordinal());
        for (Field field : inner) field.write(out);
    }

    static Field read(Decoder in) {
        Field[] inner = new Field[in.nextSize() - 2];
        String name = in.nextString();
        Kind kind = Kind.values()[(int)in.nextLong()];
        for (int i = 0; i < inner.length; i++) inner[i] = read(in);
        return new Field(name, kind, inner);
    }
}
