package trotter.spark;

import java.util.Arrays;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.util.ArrayBasedMapData;
import org.apache.spark.sql.catalyst.util.GenericArrayData;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.unsafe.types.UTF8String;
import trotter.core.Field;
import trotter.encoding.Decoder;

/** The native library's results as Catalyst's values. */
final class Results {
    private Results() {}

    /** `time` is the kind of timestamp that the call was given. */
    static DataType typeOf(Field type, DataType time) {
        switch (type.kind) {
        case BOOLEAN: return DataTypes.BooleanType;
        case LONG: return DataTypes.LongType;
        case DOUBLE: return DataTypes.DoubleType;
        case CHARARRAY: return DataTypes.StringType;
        case BYTEARRAY: return DataTypes.BinaryType;
        case TIMESTAMP: return time;
        case BAG: return DataTypes.createArrayType(typeOf(type.inner[0], time));
        case MAP: return DataTypes.createMapType(DataTypes.StringType, typeOf(type.inner[0], time));
        case TUPLE:
            return DataTypes.createStructType(
                Arrays.stream(type.inner)
                    .map(
                        field -> DataTypes.createStructField(field.name, typeOf(field, time), true))
                    .toArray(StructField[] ::new));
        default:
            throw new IllegalArgumentException("no result of Spark's has the type " + type.kind);
        }
    }

    static Object read(Decoder in) {
        switch (in.next()) {
        case BOOLEAN: return in.getBoolean();
        case LONG: return in.getLong();
        case DOUBLE: return in.getDouble();
        case CHARARRAY: return UTF8String.fromBytes(in.getBytes());
        case BYTEARRAY: return in.getBytes();
        case TUPLE: return new GenericInternalRow(readItems(in, in.size()));
        case BAG: return new GenericArrayData(readItems(in, in.size()));
        case MAP: return readMap(in, in.size());
        default: return null;
        }
    }

    private static Object[] readItems(Decoder in, int size) {
        Object[] items = new Object[size];
        for (int i = 0; i < size; i++) items[i] = read(in);
        return items;
    }

    private static ArrayBasedMapData readMap(Decoder in, int size) {
        Object[] keys = new Object[size], values = new Object[size];
        for (int i = 0; i < size; i++) {
            keys[i] = read(in);
            values[i] = read(in);
        }
        return new ArrayBasedMapData(new GenericArrayData(keys), new GenericArrayData(values));
    }
}
