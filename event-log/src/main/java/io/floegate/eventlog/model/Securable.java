package io.floegate.eventlog.model;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import java.util.Objects;

/** What rights bind to: a container by its path, a table, a view or a principal by its minted id. */
@JsonTypeInfo(use = JsonTypeInfo.Id.DEDUCTION)
@JsonSubTypes({@JsonSubTypes.Type(Securable.Container.class), @JsonSubTypes.Type(Securable.Entity.class)})
public sealed interface Securable {
    Securable SERVICE = new Container(ObjectPath.SERVICE);

    record Container(ObjectPath path) implements Securable {
        public Container {
            if (!path.kind().holdsOthers()) {
                throw new IllegalArgumentException("Rights on the %s %s cannot bind to its name"
                        .formatted(path.kind().label(), path));
            }
        }
    }

    record Entity(Id object) implements Securable {
        public Entity {
            Objects.requireNonNull(object);
        }
    }
}
