-- The check makes a load go through several transactions. Sale has no business key, so a row written twice would stay.
CREATE TABLE dbo.Contact (Id int IDENTITY PRIMARY KEY, No int NOT NULL UNIQUE, Name nvarchar(20) NOT NULL CHECK (Name <> N'Refused'));
CREATE TABLE dbo.Sale (Id int IDENTITY PRIMARY KEY, Buyer int NOT NULL REFERENCES dbo.Contact (No), Amount int NOT NULL);
