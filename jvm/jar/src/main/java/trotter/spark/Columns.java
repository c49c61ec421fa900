package trotter.spark;

import java.util.concurrent.TimeUnit;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.util.ArrayData;
import org.apache.spark.sql.catalyst.util.MapData;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.BinaryType;
import org.apache.spark.sql.types.BooleanType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DateType;
import org.apache.spark.sql.types.DayTimeIntervalType;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.DoubleType;
import org.apache.spark.sql.types.FloatType;
import org.apache.spark.sql.types.IntegralType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.NullType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.types.TimestampNTZType;
import org.apache.spark.sql.types.TimestampType;
import org.apache.spark.unsafe.types.UTF8String;
import trotter.core.Column;
import trotter.core.Field;
import trotter.encoding.Encoder;
import trotter.encoding.Kind;

/** Catalyst's values on their way into the native library. */
final class Columns {
    private Columns() {}

    static Column of(DataType type) {
        if (type instanceof NullType) return Column.NULL;
        if (type instanceof BooleanType)
            return new Column(Kind.BOOLEAN, (out, value) -> out.putBoolean((Boolean)value));
        if (type instanceof IntegralType) return new Column(Kind.LONG, Columns::putLong);
        if (type instanceof DoubleType || type instanceof FloatType)
            return new Column(Kind.DOUBLE,
                              (out, value) -> out.putDouble(((Number)value).doubleValue()));
        if (type instanceof DecimalType)
            return Column.ofDecimal(((DecimalType)type).precision(), ((DecimalType)type).scale(),
                                    value -> ((Decimal)value).toJavaBigDecimal());
        if (type instanceof StringType) return new Column(Kind.CHARARRAY, Columns::putText);
        if (type instanceof BinaryType)
            return new Column(Kind.BYTEARRAY,
                              (out, value) -> out.putBytes(Kind.BYTEARRAY, (byte[])value));
        if (type instanceof TimestampType || type instanceof TimestampNTZType)
            return new Column(Kind.TIMESTAMP, Columns::putLong);
        if (type instanceof DayTimeIntervalType) return new Column(Kind.INTERVAL, Columns::putLong);
        if (type instanceof DateType)
            return new Column(Kind.DATE,
                              (out, days) -> out.putLong(TimeUnit.DAYS.toMicros((Integer)days)));
        if (type instanceof ArrayType) return ofArray(((ArrayType)type).elementType());
        if (type instanceof MapType) return ofMap((MapType)type);
        if (type instanceof StructType) return ofStruct(((StructType)type).fields());
        return Column.FOREIGN;
    }

    private static void putLong(Encoder out, Object value) {
        out.putLong(((Number)value).longValue());
    }

    private static void putText(Encoder out, Object value) {
        out.putBytes(Kind.CHARARRAY, ((UTF8String)value).getBytes());
    }

    private static Object itemOf(ArrayData items, int i, DataType type) {
        return items.isNullAt(i) ? null : items.get(i, type);
    }

    private static Column ofArray(DataType itemType) {
        Column item = of(itemType);
        return new Column(Kind.BAG, (out, value) -> {
            ArrayData items = (ArrayData)value;
            out.begin(Kind.BAG, items.numElements());
            for (int i = 0; i < items.numElements(); i++)
                item.write(out, itemOf(items, i, itemType));
        }, item.type);
    }

    private static Column ofMap(MapType type) {
        if (!(type.keyType() instanceof StringType)) return Column.FOREIGN;
        Column item = of(type.valueType());
        return new Column(Kind.MAP, (out, value) -> {
            MapData map = (MapData)value;
            out.begin(Kind.MAP, map.numElements());
            for (int i = 0; i < map.numElements(); i++) {
                putText(out, map.keyArray().getUTF8String(i));
                item.write(out, itemOf(map.valueArray(), i, type.valueType()));
            }
        }, item.type);
    }

    private static Column ofStruct(StructField[] members) {
        Column[] columns = new Column[members.length];
        Field[] fields = new Field[members.length];
        for (int i = 0; i < members.length; i++) {
            columns[i] = of(members[i].dataType());
            fields[i] = columns[i].type.named(members[i].name());
        }
        return new Column(Kind.TUPLE, (out, value) -> {
            InternalRow row = (InternalRow)value;
            out.begin(Kind.TUPLE, columns.length);
            for (int i = 0; i < columns.length; i++)
                columns[i].write(out, row.isNullAt(i) ? null : row.get(i, members[i].dataType()));
        }, fields);
    }
}
