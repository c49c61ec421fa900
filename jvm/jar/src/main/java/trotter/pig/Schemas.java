package trotter.pig;

import java.util.Locale;
import org.apache.pig.data.DataType;
import org.apache.pig.impl.logicalLayer.FrontendException;
import org.apache.pig.impl.logicalLayer.schema.Schema;
import org.apache.pig.impl.logicalLayer.schema.Schema.FieldSchema;
import trotter.core.Field;
import trotter.encoding.Kind;

/** Pig's schemas to and from the native library's fields. */
final class Schemas {
    private Schemas() {}

    static Field[] fieldsOf(Schema schema) {
        if (schema == null) return new Field[0];
        return schema.getFields().stream().map(Schemas::fieldOf).toArray(Field[] ::new);
    }

    static FieldSchema schemaOf(Field field) throws FrontendException {
        if (field.kind == Kind.ANY) return new FieldSchema(field.name, DataType.BYTEARRAY);
        Schema inner = new Schema();
        for (Field each : field.inner) inner.add(schemaOf(each));
        byte type = DataType.findTypeByName(field.kind.name().toLowerCase(Locale.ROOT));
        return new FieldSchema(field.name, inner.size() == 0 ? null : inner, type);
    }

    /** To Pig, bytearray also means a type that it does not know. */
    private static Field fieldOf(FieldSchema field) {
        if (field.type == DataType.BYTEARRAY || !DataType.isUsableType(field.type))
            return new Field(field.alias, Kind.ANY);
        Kind kind = Kind.valueOf(DataType.findTypeName(field.type).toUpperCase(Locale.ROOT));
        Field[] inner = fieldsOf(field.schema);
        boolean lacksTuple = inner.length != 1 || inner[0].kind != Kind.TUPLE;
        if (kind == Kind.BAG && lacksTuple)
            inner = new Field[] {new Field(null, Kind.TUPLE, inner)};
        return new Field(field.alias, kind, inner);
    }
}
