package trotter.hive;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.apache.hadoop.hive.common.type.Timestamp;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfoFactory;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfoUtils;
import trotter.core.Field;
import trotter.encoding.Decoder;
import trotter.encoding.Kind;

/** The native library's results as Hive's standard Java objects. */
final class Results {
    private static final long MICROS_PER_SECOND = TimeUnit.SECONDS.toMicros(1);

    private Results() {}

    static ObjectInspector inspectorOf(Field type) {
        return TypeInfoUtils.getStandardJavaObjectInspectorFromTypeInfo(typeOf(type));
    }

    static Object read(Decoder in, Field type) {
        switch (in.next()) {
        case BOOLEAN: return in.getBoolean();
        case LONG: return type.kind == Kind.TIMESTAMP ? timeOf(in.getLong()) : (Object)in.getLong();
        case DOUBLE: return in.getDouble();
        case CHARARRAY: return in.getString();
        case BYTEARRAY: return in.getBytes();
        case TUPLE:
        case BAG: return readItems(in, in.size(), type);
        case MAP: return readMap(in, in.size(), type.inner[0]);
        default: return null;
        }
    }

    private static TypeInfo typeOf(Field type) {
        switch (type.kind) {
        case BOOLEAN: return TypeInfoFactory.booleanTypeInfo;
        case LONG: return TypeInfoFactory.longTypeInfo;
        case DOUBLE: return TypeInfoFactory.doubleTypeInfo;
        case CHARARRAY: return TypeInfoFactory.stringTypeInfo;
        case BYTEARRAY: return TypeInfoFactory.binaryTypeInfo;
        case TIMESTAMP: return TypeInfoFactory.timestampTypeInfo;
        case BAG: return TypeInfoFactory.getListTypeInfo(typeOf(type.inner[0]));
        case MAP:
            return TypeInfoFactory.getMapTypeInfo(TypeInfoFactory.stringTypeInfo,
                                                  typeOf(type.inner[0]));
        case TUPLE: return structOf(type.inner);
        default:
            throw new IllegalArgumentException("no result of Hive's has the type " + type.kind);
        }
    }

    private static TypeInfo structOf(Field[] fields) {
        List<String> names = new ArrayList<>();
        List<TypeInfo> types = new ArrayList<>();
        for (Field field : fields) {
            names.add(field.name);
            types.add(typeOf(field));
        }
        return TypeInfoFactory.getStructTypeInfo(names, types);
    }

    private static Timestamp timeOf(long micros) {
        long nanos = TimeUnit.MICROSECONDS.toNanos(Math.floorMod(micros, MICROS_PER_SECOND));
        return Timestamp.ofEpochSecond(Math.floorDiv(micros, MICROS_PER_SECOND), (int)nanos);
    }

    private static List<Object> readItems(Decoder in, int size, Field type) {
        List<Object> items = new ArrayList<>(size);
        for (int i = 0; i < size; i++)
            items.add(read(in, type.inner[type.kind == Kind.TUPLE ? i : 0]));
        return items;
    }

    private static Map<String, Object> readMap(Decoder in, int size, Field value) {
        Map<String, Object> map = new LinkedHashMap<>();
        for (int i = 0; i < size; i++) map.put(in.nextString(), read(in, value));
        return map;
    }
}
