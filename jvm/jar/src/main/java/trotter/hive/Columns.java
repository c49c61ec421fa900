package trotter.hive;

import static org.apache.hadoop.hive.serde2.objectinspector.primitive.PrimitiveObjectInspectorUtils.getBinary;
import static org.apache.hadoop.hive.serde2.objectinspector.primitive.PrimitiveObjectInspectorUtils.getBoolean;
import static org.apache.hadoop.hive.serde2.objectinspector.primitive.PrimitiveObjectInspectorUtils.getDouble;
import static org.apache.hadoop.hive.serde2.objectinspector.primitive.PrimitiveObjectInspectorUtils.getHiveDecimal;
import static org.apache.hadoop.hive.serde2.objectinspector.primitive.PrimitiveObjectInspectorUtils.getHiveIntervalDayTime;
import static org.apache.hadoop.hive.serde2.objectinspector.primitive.PrimitiveObjectInspectorUtils.getLong;
import static org.apache.hadoop.hive.serde2.objectinspector.primitive.PrimitiveObjectInspectorUtils.getString;
import static org.apache.hadoop.hive.serde2.objectinspector.primitive.PrimitiveObjectInspectorUtils.getTimestamp;

import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.apache.hadoop.hive.common.type.HiveIntervalDayTime;
import org.apache.hadoop.hive.common.type.Timestamp;
import org.apache.hadoop.hive.serde2.objectinspector.ListObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.MapObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.PrimitiveObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.StructField;
import org.apache.hadoop.hive.serde2.objectinspector.StructObjectInspector;
import org.apache.hadoop.io.BytesWritable;
import trotter.core.Column;
import trotter.core.Field;
import trotter.encoding.Encoder;
import trotter.encoding.Kind;

/** Hive's values on their way into the native library. */
final class Columns {
    private Columns() {}

    static Column of(ObjectInspector type) {
        switch (type.getCategory()) {
        case PRIMITIVE: return ofPrimitive((PrimitiveObjectInspector)type);
        case LIST: return ofList((ListObjectInspector)type);
        case MAP: return ofMap((MapObjectInspector)type);
        case STRUCT: return ofStruct((StructObjectInspector)type);
        default: return Column.FOREIGN;
        }
    }

    private static Column ofPrimitive(PrimitiveObjectInspector type) {
        switch (type.getPrimitiveCategory()) {
        case VOID: return Column.NULL;
        case BOOLEAN:
            return new Column(Kind.BOOLEAN,
                              (out, value) -> out.putBoolean(getBoolean(value, type)));
        case BYTE:
        case SHORT:
        case INT:
        case LONG: return new Column(Kind.LONG, (out, value) -> out.putLong(getLong(value, type)));
        case FLOAT:
        case DOUBLE:
            return new Column(Kind.DOUBLE, (out, value) -> out.putDouble(getDouble(value, type)));
        case DECIMAL:
            return Column.ofDecimal(type.precision(), type.scale(),
                                    value -> getHiveDecimal(value, type).bigDecimalValue());
        case STRING:
        case CHAR:
        case VARCHAR:
            return new Column(Kind.CHARARRAY,
                              (out, value) -> out.putString(getString(value, type)));
        case BINARY: return new Column(Kind.BYTEARRAY, (out, value) -> putBinary(out, value, type));
        case DATE: return new Column(Kind.DATE, (out, value) -> putTime(out, value, type));
        case TIMESTAMP:
            return new Column(Kind.TIMESTAMP, (out, value) -> putTime(out, value, type));
        case INTERVAL_DAY_TIME:
            return new Column(Kind.INTERVAL, (out, value) -> putInterval(out, value, type));
        default: return Column.FOREIGN;
        }
    }

    private static void putBinary(Encoder out, Object value, PrimitiveObjectInspector type) {
        BytesWritable bytes = getBinary(value, type);
        out.putBytes(Kind.BYTEARRAY, bytes.getBytes(), bytes.getLength());
    }

    private static void putTime(Encoder out, Object value, PrimitiveObjectInspector type) {
        Timestamp time = getTimestamp(value, type);
        putMicros(out, time.toEpochSecond(), time.getNanos());
    }

    private static void putInterval(Encoder out, Object value, PrimitiveObjectInspector type) {
        HiveIntervalDayTime span = getHiveIntervalDayTime(value, type);
        putMicros(out, span.getTotalSeconds(), span.getNanos());
    }

    private static void putMicros(Encoder out, long seconds, int nanos) {
        out.putLong(TimeUnit.SECONDS.toMicros(seconds) + TimeUnit.NANOSECONDS.toMicros(nanos));
    }

    private static Column ofList(ListObjectInspector type) {
        Column item = of(type.getListElementObjectInspector());
        return new Column(Kind.BAG, (out, value) -> {
            List<?> items = type.getList(value);
            if (items == null) out.putNull();
            else {
                out.begin(Kind.BAG, items.size());
                for (Object each : items) item.write(out, each);
            }
        }, item.type);
    }

    private static Column ofMap(MapObjectInspector type) {
        Column key = of(type.getMapKeyObjectInspector());
        Column item = of(type.getMapValueObjectInspector());
        if (key.type.kind != Kind.CHARARRAY) return Column.FOREIGN;
        return new Column(Kind.MAP, (out, value) -> {
            Map<?, ?> entries = type.getMap(value);
            if (entries == null) out.putNull();
            else {
                out.begin(Kind.MAP, entries.size());
                for (Map.Entry<?, ?> entry : entries.entrySet()) {
                    key.write(out, entry.getKey());
                    item.write(out, entry.getValue());
                }
            }
        }, item.type);
    }

    private static Column ofStruct(StructObjectInspector type) {
        List<? extends StructField> members = type.getAllStructFieldRefs();
        Column[] columns = new Column[members.size()];
        Field[] fields = new Field[columns.length];
        for (int i = 0; i < columns.length; i++) {
            columns[i] = of(members.get(i).getFieldObjectInspector());
            fields[i] = columns[i].type.named(members.get(i).getFieldName());
        }
        return new Column(Kind.TUPLE, (out, value) -> {
            out.begin(Kind.TUPLE, columns.length);
            for (int i = 0; i < columns.length; i++)
                columns[i].write(out, type.getStructFieldData(value, members.get(i)));
        }, fields);
    }
}
