package trotter.encoding;

/** The kinds of value and of type. Up to ANY, they are tr_kind of src/value/type.h, in order. */
public enum Kind {
    NULL,
    BOOLEAN,
    INT,
    LONG,
    FLOAT,
    DOUBLE,
    BIGINTEGER,
    BIGDECIMAL,
    DATETIME,
    CHARARRAY,
    BYTEARRAY,
    TUPLE,
    BAG,
    MAP,

    // The rest are types alone: no value is tagged with one.
    ANY,

    // SQL's, whose values are longs of microseconds.
    TIMESTAMP,
    INTERVAL,
    DATE,

    /** An engine's type that Trotter lacks. Its values are sent as null. */
    FOREIGN;

    /** A value's first byte holds its kind in this many bits, and its size above them. */
    static final int BITS = 4;

    /** In place of a size that does not fit there. */
    static final int SIZE_FOLLOWS = 15;
}
